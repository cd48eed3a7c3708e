import { statSync } from 'node:fs'
import type { Manifest } from '../../contract/manifest.ts'
import type { CaseRecord, MetricSpec, Scores, SlimRecord } from '../../contract/record.ts'
import type { BaselineCheck } from '../../contract/summary.ts'
import { readRecords } from '../../results/run-folder.ts'
import { loadBaseline } from '../gate/baseline.ts'
import { findMetric, scoresBehind } from '../stats/metric.ts'
import { pairedDifference } from '../stats/paired.ts'
import type { CategoryChange } from './types.ts'

/** What a gated run's reports show of its baseline, beyond the verdict. */
export interface BaselineChange {
  metric: MetricSpec
  /** The scores that the metric is made from. */
  scoreNames: string[]
  categories: CategoryChange[]
  /** The baseline's scores, for each question that changed. */
  scores: Map<string, Scores>
  /** The baseline's records of those questions. A baseline file has none. */
  records: Map<string, CaseRecord>
}

/** `path` is the baseline that the gate has checked the run against. */
export function readBaselineChange(
  path: string,
  check: BaselineCheck,
  manifest: Manifest,
  records: readonly SlimRecord[],
): BaselineChange {
  const [gained, lost] = [new Set(check.gained), new Set(check.lost)]
  const hasChanged = (id: string): boolean => gained.has(id) || lost.has(id)
  const earlier = statSync(path).isDirectory() ? readFolder(path, hasChanged) : readFile(path)
  const metric = findMetric(manifest.metrics, check.metric)

  const categories = manifest.categories.flatMap((name) => {
    const members = records.filter(({ category }) => category === name)
    const asBefore = members.flatMap(({ id, scenario, category }) => {
      const scores = earlier.scores.get(id)
      return scores ? { id, scenario, category, scores, status: 'scored' as const } : []
    })
    const paired = pairedDifference(metric, manifest.metrics, asBefore, members)
    if (!paired) return []
    const { n, before, after, difference, interval } = paired
    const count = (ids: Set<string>): number => members.filter(({ id }) => ids.has(id)).length
    return {
      name,
      n,
      before,
      after,
      difference,
      interval,
      gained: count(gained),
      lost: count(lost),
    }
  })
  return {
    metric,
    scoreNames: scoresBehind(metric, manifest.metrics),
    categories,
    scores: new Map([...earlier.scores].filter(([id]) => hasChanged(id))),
    records: earlier.records,
  }
}

type Earlier = Pick<BaselineChange, 'scores' | 'records'>

function readFolder(folder: string, isWanted: (id: string) => boolean): Earlier {
  const earlier: Earlier = { scores: new Map(), records: new Map() }
  for (const record of readRecords(folder)) {
    if (record.status === 'scored') earlier.scores.set(record.id, record.scores)
    if (isWanted(record.id)) earlier.records.set(record.id, record)
  }
  return earlier
}

function readFile(path: string): Earlier {
  const { scores: names, cases } = loadBaseline(path)
  const scores = new Map<string, Scores>()
  for (const [id, row] of Object.entries(cases)) {
    const known = row?.flatMap((score, column) => (score === null ? [] : [[names[column], score]]))
    if (known) scores.set(id, Object.fromEntries(known))
  }
  return { scores, records: new Map() }
}
