import type { BaselineChange } from '../../src/analysis/compare/baseline-change.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { causeAdvice, causeWords } from '../content/causes.ts'
import { describeCommit } from '../content/changes.ts'
import { gateStory } from '../content/gate.ts'
import {
  axisOf,
  intervalCell,
  labelOf,
  measuredMetrics,
  measurementOf,
  runFootnotes,
  selectedGroups,
} from '../content/metrics.ts'
import { describeCounts, describeErrors, notesOf, setupOf, titleOf } from '../content/run.ts'
import { costCell, countCalls } from '../content/usage.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { counted, formatDuration, formatValue } from '../text/plain.ts'
import { barChart, track } from './bars.ts'
import { causeChart, causeStacks } from './cause-charts.ts'
import { changeChart } from './change-chart.ts'
import { aboutScores, card, hint, notice, titleBlock } from './document.ts'
import { retrievalCards } from './retrieval.ts'

const TILE_METRICS = ['auditedAccuracy', 'contextTokens']

/** The first screen: the headline, what qualifies it, and the charts. */
export function overview(summary: Summary, manifest: Manifest, change?: BaselineChange): Html {
  const [spec, ...others] = measuredMetrics(summary, manifest)
  const causes = causeChart(summary)
  const words = causeWords(summary)
  const facts = [
    describeCounts(summary),
    ...setupOf(summary),
    ...(manifest.git ? [describeCommit(manifest.git)] : []),
    manifest.startedAt.slice(0, 10),
  ]
  const isGated = summary.gate.status !== 'none'
  return html`<div id="scores">
    ${titleBlock(titleOf(summary, manifest), facts, isGated && gatePill(summary))}
    ${troubleNotice(summary)}
    <section class="card hero" aria-label="Headline">
      ${spec ? headline(summary, spec) : html`<p class="headline">No scores</p>`}
      <dl class="tiles">${tiles(summary, others)}</dl>
    </section>
    ${isGated && html`<div id="gate">${gateNotice(summary)}</div>`}
    ${notesNotice(summary)}
    ${change && card(`${labelOf(change.metric)} against the baseline`, changeChart(change.categories, change.metric))}
    <div class="columns">
      ${spec && card(`${labelOf(spec)} by category`, categoryChart(summary, spec))}
      ${card(words.title, causes && hint(`The points of ${words.metric} that each cause costs.`), causes, causeAdvice(summary).map(hint))}
    </div>
    ${card('Lost points by category', causeStacks(selectedGroups(summary.categories), words.metric))}
    ${retrievalCards(summary)}
  </div>`
}

function headline(summary: Summary, spec: MetricSpec): Html {
  const measurement = measurementOf(summary, spec)
  const interval = measurement.interval && `95% interval ${intervalCell(measurement, spec)} · `
  return html`<div class="headline">
    <span class="name">${labelOf(spec)}${spec.lowerIsBetter && ' (lower is better)'}</span>
    <strong>${formatValue(measurement.value, spec)}</strong>
    ${track(measurement, axisOf(spec, [measurement]))}
    <small>${interval}n = ${formatCount(measurement.n)}</small>
  </div>`
}

function tile(name: string, value: string, remark: string): Html {
  return html`<div><dt>${name}</dt><dd>${value}<small>${remark}</small></dd></div>`
}

function tiles(summary: Summary, specs: MetricSpec[]): Content {
  const { search } = summary.latency
  const recall = summary.metrics.evidenceRecall?.n ? 'evidenceRecall' : 'textRecall'
  const metrics = specs
    .filter(({ name }) => name === recall || TILE_METRICS.includes(name))
    .map((spec) => {
      const measurement = measurementOf(summary, spec)
      const value = formatValue(measurement.value, spec)
      return tile(labelOf(spec), value, intervalCell(measurement, spec))
    })
  return [
    metrics,
    search &&
      tile('Search p50', formatDuration(search.p50Ms), `p95 ${formatDuration(search.p95Ms)}`),
    tile('Model cost', costCell(summary.cost), counted(countCalls(summary), 'call')),
  ]
}

function troubleNotice(summary: Summary): Content {
  const items = [...describeErrors(summary), ...summary.problems]
  if (summary.complete && items.length === 0) return null
  const title = summary.complete
    ? 'Some cases are errors, and are not scored.'
    : 'The run is incomplete, so its scores are not final.'
  return notice('bad', html`<b>${title}</b>`, items)
}

/** Beside the title, so that even a phone's first screen has the verdict. */
function gatePill(summary: Summary): Html {
  const { title, tone } = gateStory(summary)
  return html`<a class="pill ${tone}" href="#gate">${title}</a>`
}

function gateNotice(summary: Summary): Html {
  const { title, tone, subject, checks, remarks, reason } = gateStory(summary)
  const { lost = [], gained = [] } = summary.gate.baseline ?? {}
  const items = [
    ...checks.map(
      ({ verdict, text, details }) =>
        html`<b>${verdict}</b>: ${[`${text}.`, ...details].join(' ')}`,
    ),
    ...remarks,
    reason,
    lost.length > 0 && html`<a href="#verdict=worse">Show the questions that got worse</a>`,
    gained.length > 0 && html`<a href="#verdict=better">Show the questions that got better</a>`,
  ]
  return notice(tone, html`<b>${title}:</b> ${subject}`, items.filter(Boolean))
}

function notesNotice(summary: Summary): Content {
  return aboutScores(summary.fallbacks.length > 0 ? 'doubtful' : 'neutral', notesOf(summary))
}

function categoryChart(summary: Summary, spec: MetricSpec): Content {
  const bars = selectedGroups(summary.categories).map(([label, group]) => {
    const measurement = measurementOf(group, spec)
    const href = `#${new URLSearchParams({ group: label })}`
    return { label, href, measurement, remark: `n = ${formatCount(measurement.n)}` }
  })
  return [hint('With 95% intervals.'), barChart(bars, spec), runFootnotes(summary).map(hint)]
}
