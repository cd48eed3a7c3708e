import { type History, headlineOf, type PastRun } from '../../src/analysis/compare/history.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import { groupBy } from '../../src/support/collections.ts'
import { DIRTY_KEY } from '../content/changes.ts'
import { labelOf } from '../content/metrics.ts'
import { frame, hint, notice, titleBlock } from '../html/document.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { counted } from '../text/plain.ts'
import { type RunLinks, runRow } from './runs.ts'
import { seriesOf } from './series.ts'
import { trendChart } from './trend.ts'

/** Tells this page from someone else's index.html. */
export const HISTORY_MARK = 'memtrial-history'

const TREND_KEY =
  'Complete runs in order, with 95% intervals. A line joins only runs of one adapter with the ' +
  'same harness and questions. A dot leads to its run.'
const FOOTNOTES = [
  `Times are UTC. ${DIRTY_KEY}`,
  'A * marks an interval from fewer than five histories. A change is the plain difference of two scores: its comparison tells whether chance explains it.',
]

/** The page of `memtrial view`. */
export function historyHtml(
  { runs, faults }: History,
  linksOf: (run: PastRun) => RunLinks,
): string {
  const benchmarks = [...groupBy(runs, ({ manifest }) => manifest.benchmark.name)]
  const titleOf = (own: PastRun[]): string => own.at(-1)?.manifest.benchmark.title ?? ''
  const [start, end] = frame({
    title: 'Runs',
    links: Object.fromEntries(benchmarks.map(([name, own]) => [sectionId(name), titleOf(own)])),
    styles: ['history.css'],
    page: 'history',
  })
  const sections = benchmarks.map(
    ([name, own]) => html`<section id="${sectionId(name)}">
      <h2 class="benchmark">${titleOf(own)}</h2>
      ${trends(name, own)}
      <div class="card">
        <h3>${counted(own.length, 'run')}${own.length > 1 && ', newest first'}</h3>
        <ol class="runs">${own.toReversed().map((run) => runRow(run, linksOf(run)))}</ol>
        <button type="button" class="wide all-runs" hidden>Show all</button>
      </div>
    </section>`,
  )
  const body = html`<div id="${HISTORY_MARK}">
    ${titleBlock('Runs', factsOf(runs))}
    ${faults.length > 0 && notice('bad', html`<b>Some folders could not be read.</b>`, faults)}
    ${sections}
    <footer>${FOOTNOTES.map(hint)}</footer>
  </div>`
  return `${start}${body.markup}${end}`
}

function sectionId(benchmark: string): string {
  return `runs-${benchmark.replace(/[^\w-]/g, '_')}`
}

function factsOf(runs: PastRun[]): string[] {
  const distinct = (read: (run: PastRun) => string | undefined): string[] => [
    ...new Set(runs.flatMap((run) => read(run) ?? [])),
  ]
  const days = distinct(({ manifest }) => manifest.startedAt.slice(0, 10))
  const commits = distinct(({ manifest }) => manifest.git?.commit).length
  return [
    counted(runs.length, 'run'),
    counted(distinct(({ manifest }) => manifest.adapter.label).length, 'adapter'),
    ...(commits > 0 ? [counted(commits, 'commit')] : []),
    [...new Set([days[0], days.at(-1)])].join(' to '),
  ]
}

/** The headline that most runs have, then the other metrics. */
function metricsOf(runs: PastRun[]): MetricSpec[] {
  const headlines = groupBy(
    runs.flatMap((run) => headlineOf(run) ?? []),
    ({ name }) => name,
  )
  const [commonest = []] = [...headlines.values()].sort((a, b) => b.length - a.length)
  const all = [
    ...commonest.slice(-1),
    ...runs.toReversed().flatMap(({ manifest }) => manifest.metrics),
  ]
  return Array.from(groupBy(all, ({ name }) => name).values(), ([newest]) => newest as MetricSpec)
}

function trends(benchmark: string, runs: PastRun[]): Content {
  const charts = metricsOf(runs).flatMap((spec): { spec: MetricSpec; chart: Html }[] => {
    const series = seriesOf(runs, spec)
    return series.length > 0 ? [{ spec, chart: trendChart(series, spec, runs) }] : []
  })
  if (charts.length === 0) return null
  const options = charts.map(
    ({ spec }) =>
      html`<option value="${spec.name}">${labelOf(spec)}${spec.lowerIsBetter && ' (lower is better)'}</option>`,
  )
  return html`<div class="card">
    <div class="heading">
      <h3>Trend</h3><select name="trend.${benchmark}" aria-label="Metric">${options}</select>
    </div>
    ${charts.map(({ chart }, at) => html`<figure class="trend" ${at > 0 && 'hidden'}>${chart}</figure>`)}
    ${hint(TREND_KEY)}
  </div>`
}
