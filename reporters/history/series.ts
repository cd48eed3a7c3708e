import { harnessDifferences } from '../../src/analysis/compare/harness.ts'
import { finalValue, harnessOf, type PastRun } from '../../src/analysis/compare/history.ts'
import { stageOf } from '../../src/analysis/stats/metric.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import { groupBy } from '../../src/support/collections.ts'
import { shorten } from '../../src/support/terminal-text.ts'
import { counted } from '../text/plain.ts'

const MAX_DIFFERENCE_LENGTH = 60

/** One line of a trend: an adapter under one harness. */
export interface Series {
  adapter: string
  /** What sets its harness apart from the chart's others. */
  harness: string
  runs: PastRun[]
}

export function seriesOf(runs: PastRun[], spec: MetricSpec): Series[] {
  const measured = runs.filter((run) => finalValue(run, spec) !== null)
  const harnesses = [...groupBy(measured, (run) => harnessOf(run, spec)).values()]
  const names = describeHarnesses(
    harnesses.map(([first]) => first as PastRun),
    spec,
  )
  return harnesses.flatMap((same, at) =>
    Array.from(
      groupBy(same, ({ manifest }) => manifest.adapter.label),
      ([adapter, own]) => ({
        adapter,
        harness: names[at] ?? '',
        runs: own,
      }),
    ),
  )
}

/** For each run, its own value of every part of the harness in which the runs differ. */
export function describeHarnesses(runs: PastRun[], spec: MetricSpec): string[] {
  const differences = harnessDifferences(
    runs.map(({ manifest }) => manifest),
    stageOf(spec),
  )
  const differIn = (read: (run: PastRun) => unknown): boolean => new Set(runs.map(read)).size > 1
  const hasSelections = differIn(({ selection }) => selection)
  const hasRules = differIn((run) => harnessOf(run, spec).split(' ').at(-1))
  return runs.map(({ manifest }, at) =>
    [
      ...differences.map(({ label, values }) =>
        shorten(`${label} ${values[at]}`, MAX_DIFFERENCE_LENGTH),
      ),
      hasSelections && counted(manifest.cases.length, 'question'),
      hasRules && `recall rule ${manifest.recallRule ?? 1}`,
    ]
      .filter(Boolean)
      .join(', '),
  )
}
