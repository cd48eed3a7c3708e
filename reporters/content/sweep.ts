import { nameAt } from '../../src/config/sweep.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import { addKnown } from '../../src/contract/spend.ts'
import type { Summary } from '../../src/contract/summary.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { formatDuration, formatUsd, formatValue, NO_VALUE, type Table } from '../text/plain.ts'
import { axisOf, INTERVAL_HEAD, intervalCell, labelOf, measurementOf } from './metrics.ts'
import { notesOf, setupOf } from './run.ts'

const OTHER_METRICS = ['factRecall', 'textRecall', 'contextTokens']

/** A figure of each run: a column of the table, and a panel of the chart. */
export interface Measure {
  name: string
  title: string
  of(summary: Summary): number | null
  format(value: number): string
  /** The end of its range, if it has one. */
  high?: number
}

export interface SweepView {
  title: string
  setup: string[]
  /** The swept setting's name, and its values in order. */
  setting: string
  values: string[]
  /** Each adapter's runs, in the order of the values. */
  series: { label: string; runs: (Run | undefined)[] }[]
  headline: MetricSpec | undefined
  measures: Measure[]
  notes: string[]
}

/** Where both are swept, top-k is the axis, and each split is a series of its own. */
export function viewSweep(runs: Run[]): SweepView {
  const { sweep = {}, benchmark } = (runs[0] as Run).manifest
  const valueIn = ({ summary, manifest }: Run): string =>
    String(sweep.topK ? summary.topK : manifest.settings.split)
  const values = (sweep.topK ?? sweep.split ?? []).map(String)
  const byLabel = groupBy(runs, ({ summary }) =>
    nameAt(summary.adapter, sweep.topK && sweep.split ? { split: summary.split } : {}),
  )
  const specs = metricsOf(runs)
  const setting = sweep.topK ? 'Top-k' : 'Split'
  const [first = [], ...others] = runs.map(({ summary }) => setupOf(summary))
  return {
    title: `${benchmark.title} by ${setting.toLowerCase()}`,
    setup: first.filter((fact) => others.every((setup) => setup.includes(fact))),
    setting,
    values,
    series: [...byLabel].map(([label, own]) => ({
      label,
      runs: values.map((value) => own.find((run) => valueIn(run) === value)),
    })),
    headline: specs[0],
    measures: [...specs.map(measureOf), ...COSTS].filter((measure) =>
      runs.some(({ summary }) => measure.of(summary) !== null),
    ),
    notes: notesOn(runs, valueIn, setting),
  }
}

/** A headline that every run has, then recall and context. */
function metricsOf(runs: Run[]): MetricSpec[] {
  const specs = runs.flatMap(({ manifest }) => manifest.metrics)
  const shared = (names: string[]): MetricSpec[] =>
    names
      .flatMap((name) => specs.find((spec) => spec.name === name) ?? [])
      .filter((spec) => runs.every(({ summary }) => measurementOf(summary, spec).value !== null))
  const headlines = shared(runs.map(({ summary }) => summary.headline))
  return [...new Set([...headlines.slice(0, 1), ...shared(OTHER_METRICS)])]
}

function measureOf(spec: MetricSpec): Measure {
  return {
    name: spec.name,
    title: labelOf(spec),
    of: (summary) => measurementOf(summary, spec).value,
    format: (value) => formatValue(value, spec),
    high: spec.unit === 'count' ? undefined : axisOf(spec, [])[1],
  }
}

const COSTS: Measure[] = [
  {
    name: 'Search',
    title: 'Search latency (p50)',
    of: ({ latency }) => latency.search?.p50Ms ?? null,
    format: formatDuration,
  },
  {
    name: 'Ingest',
    title: 'Time to ingest one history (p50)',
    of: ({ latency }) => latency.ingest?.p50Ms ?? null,
    format: formatDuration,
  },
  {
    name: 'Backend cost',
    title: "Cost of the backend's model calls",
    of: ({ tokens: { backend } }) => addKnown(backend?.costUsd ?? null, backend?.savedUsd ?? null),
    format: formatUsd,
  },
]

/** Each said once, and with its runs' names unless it is true of all. */
function notesOn(runs: Run[], valueIn: (run: Run) => string, setting: string): string[] {
  const pairs = runs.flatMap((run) => notesOf(run.summary).map((note) => ({ run, note })))
  const nameOf = (run: Run): string =>
    `${run.summary.adapter} at ${setting.toLowerCase()} ${valueIn(run)}`
  return [...groupBy(pairs, ({ note }) => note)].map(([note, holders]) =>
    holders.length === runs.length
      ? note
      : `${holders.map(({ run }) => nameOf(run)).join(', ')}: ${note}`,
  )
}

export const SWEEP_KEY = 'Search is the median time of one search, and Ingest that of one history.'

export function sweepTable({ setting, values, series, headline, measures }: SweepView): Table {
  const withInterval = (cells: string[], interval: string): string[] =>
    headline ? cells.toSpliced(1, 0, interval) : cells
  const cellsOf = ({ summary }: Run): string[] => {
    const cells = measures.map(({ of, format }) => {
      const value = of(summary)
      return value === null ? NO_VALUE : format(value)
    })
    return withInterval(
      cells,
      headline ? intervalCell(measurementOf(summary, headline), headline) : '',
    )
  }
  return {
    head: [
      'Adapter',
      setting,
      ...withInterval(
        measures.map(({ name }) => name),
        INTERVAL_HEAD,
      ),
    ],
    rows: series.flatMap(({ label, runs }) =>
      runs.flatMap((run, at) => (run ? [[label, values[at] ?? '', ...cellsOf(run)]] : [])),
    ),
  }
}
