import type { Fingerprint } from '../../contract/manifest.ts'
import type { Stage } from '../../contract/record.ts'
import { canonicalJson } from '../../support/hash.ts'
import { reaches } from '../stats/metric.ts'
import type { HarnessDifference } from './types.ts'

const SHORT_HASH_LENGTH = 12

/** Each part of the harness: its name for people, and the first stage that it shapes. */
const PARTS: Record<keyof Fingerprint, [label: string, stage: Stage]> = {
  benchmark: ['benchmark', 'ingest'],
  benchmarkVersion: ['benchmark version', 'ingest'],
  data: ['data', 'ingest'],
  options: ['benchmark options', 'ingest'],
  topK: ['top-k', 'search'],
  contextBudget: ['context budget', 'search'],
  answerer: ['answer model', 'answer'],
  answerParams: ['answer parameters', 'answer'],
  answerPrompts: ['answer prompts', 'answer'],
  agentSteps: ["agent's steps", 'search'],
  judge: ['judge', 'judge'],
  judgeModel: ['judge model', 'judge'],
  judgeParams: ['judge parameters', 'judge'],
  judgePrompts: ['judge prompts', 'judge'],
  judgeVotes: ['judge votes', 'judge'],
}

/** Where runs' harnesses differ, among the parts that shape the stages up to `until`. */
export function harnessDifferences(
  runs: readonly { fingerprint: Fingerprint; split: string }[],
  until: Stage,
): HarnessDifference[] {
  return (Object.keys(PARTS) as (keyof Fingerprint)[]).flatMap((field) => {
    const [label, usualStage] = PARTS[field]
    // A backend that answers by itself also chooses its hits, without a top-k.
    const shapesHits =
      field === 'answerer' && runs.some(({ fingerprint }) => fingerprint.answerer === 'adapter')
    const hasAgent = runs.some(({ fingerprint }) => fingerprint.agentSteps)
    const stage = shapesHits || (hasAgent && usualStage === 'answer') ? 'search' : usualStage
    const distinct = new Set(runs.map((run) => canonicalJson(run.fingerprint[field])))
    if (distinct.size === 1 || !reaches(until, stage)) return []
    const values = runs.map(({ fingerprint, split }) => {
      const value = describe(fingerprint[field])
      return field === 'data' ? `${split} (${value})` : value
    })
    return { field, label, values }
  })
}

/** Equal for two runs exactly if `harnessDifferences` finds none between them. */
export function harnessKey(fingerprint: Fingerprint, until: Stage): string {
  const fields = (Object.keys(PARTS) as (keyof Fingerprint)[]).filter((field) =>
    reaches(until, PARTS[field][1]),
  )
  const answersItself = fingerprint.answerer === 'adapter' && reaches(until, 'search')
  return canonicalJson([answersItself, ...fields.map((field) => fingerprint[field] ?? null)])
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return 'none'
  if (typeof value !== 'string') return canonicalJson(value)
  return /^[0-9a-f]{32,}$/.test(value) ? value.slice(0, SHORT_HASH_LENGTH) : value
}
