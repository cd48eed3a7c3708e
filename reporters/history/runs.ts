import {
  finalValue,
  harnessOf,
  headlineOf,
  type PastRun,
} from '../../src/analysis/compare/history.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Group, Summary } from '../../src/contract/summary.ts'
import { commitCell } from '../content/changes.ts'
import { gateStory, type Tone } from '../content/gate.ts'
import { intervalCell, measuredMetrics, measurementOf, selectedGroups } from '../content/metrics.ts'
import { hint } from '../html/document.ts'
import { type Content, type Html, html, htmlTable } from '../text/html.ts'
import { formatChange, formatValue, NO_VALUE } from '../text/plain.ts'
import { describeHarnesses } from './series.ts'

/** Where a run's pages are, if it has them. */
export interface RunLinks {
  report: string | undefined
  /** The comparison with the run before, question by question. */
  comparison: string | undefined
}

export function runRow(run: PastRun, { report, comparison }: RunLinks): Html {
  const { id, manifest, previous } = run
  const { tone, title } = verdictOf(run)
  const change = comparison ?? `#change=${encodeURIComponent(id)}`
  return html`<li data-run="${id}">
    <span class="name"><b>${manifest.adapter.label}</b><small>${manifest.run}</small></span>
    <span class="when"><time datetime="${manifest.startedAt}">${manifest.startedAt.slice(0, 16).replace('T', ' ')}</time>
      <small><code>${commitCell(manifest.git)}</code></small></span>
    <span class="score">${score(run)}</span>
    <span class="step">${step(run)}</span>
    <span class="outcome"><span class="pill ${tone}">${title}</span></span>
    <span class="links">${report && html`<a href="${report}">Report</a>`}
      ${previous && html`<a href="${change}" title="With ${previous.manifest.run}">Compare</a>`}</span>
    ${previous && !comparison && summaryChange(run, previous)}
  </li>`
}

function verdictOf({ summary }: PastRun): { tone: Tone; title: string } {
  if (!summary) return { tone: 'doubtful', title: 'Not ended' }
  return summary.complete ? gateStory(summary) : { tone: 'bad', title: 'Incomplete' }
}

function score(run: PastRun): Content {
  const spec = headlineOf(run)
  if (!spec || !run.summary) return NO_VALUE
  const measurement = measurementOf(run.summary, spec)
  return html`<b>${formatValue(measurement.value, spec)}</b> ${spec.name}
    <small>${intervalCell(measurement, spec)}</small>`
}

/** The change of the headline from the run before. */
function step(run: PastRun): Content {
  const { previous } = run
  const spec = headlineOf(run)
  if (!previous || !spec) return null
  const since = previous.manifest.git ? commitCell(previous.manifest.git) : 'the run before'
  if (harnessOf(previous, spec) !== harnessOf(run, spec)) {
    const [, now] = describeHarnesses([previous, run], spec)
    return html`New harness<small>${now}</small>`
  }
  const difference = (finalValue(run, spec) ?? 0) - (finalValue(previous, spec) ?? 0)
  return html`${formatChange(difference, spec)}<small>since ${since}</small>`
}

/** What the summaries alone can tell of two runs. */
function summaryChange(run: PastRun, previous: PastRun): Html {
  const [before, after] = [previous.summary, run.summary] as [Summary, Summary]
  const row = (name: string, spec: MetricSpec, groups: (Group | undefined)[]): string[] => {
    const [then = null, now = null] = groups.map(
      (group) => group && measurementOf(group, spec).value,
    )
    const isAlike = harnessOf(previous, spec) === harnessOf(run, spec)
    const change =
      then !== null && now !== null && isAlike ? formatChange(now - then, spec) : NO_VALUE
    return [name, formatValue(then, spec), formatValue(now, spec), change]
  }
  const specs = measuredMetrics(after, run.manifest)
  const metrics = specs.map((spec) => row(spec.name, spec, [before, after]))
  const categories = selectedGroups(after.categories).map(([name, group]) =>
    row(name, specs[0] as MetricSpec, [before.categories[name], group]),
  )
  const columns = ['Before', 'After', 'Change']
  return html`<div class="change" hidden>
    <div class="columns">
      ${htmlTable('Metrics', { head: ['Metric', ...columns], rows: metrics })}
      ${htmlTable('Categories', { head: ['Category', ...columns], rows: categories })}
    </div>
    ${hint(`Against ${previous.manifest.run}, from the summaries. To see the questions that changed, run memtrial view --compare-all.`)}
  </div>`
}
