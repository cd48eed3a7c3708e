import type { MetricSpec, Scores } from '../../src/contract/record.ts'
import type { Rubric } from './benchmark.ts'
import type { Conflict } from './schema.ts'

/** How many of the hits the judge sees. */
export const JUDGED_HITS = 5

export interface Verdict {
  /** 1, 0.5, 0 or, under the penalty rubric, -1. */
  score: number
  /** Update order for a dynamic conflict, contradiction recognition for a static one. */
  diagnostic: number
  /** Of the first hit that supports the gold answer, from 1; 0 if none does. */
  rank: number
  reason: string
}

/** The scores that do not depend on the hits. */
export function answerScoresOf(conflict: Conflict, { score, diagnostic }: Verdict): Scores {
  return {
    accuracy: score,
    ...(conflict === 'dynamic_conflict' && { updateOrder: diagnostic }),
    ...(conflict === 'static_conflict' && { contradictionRecognition: diagnostic }),
  }
}

export function scoresOf(conflict: Conflict, verdict: Verdict): Scores {
  const { score, rank } = verdict
  const hit = (depth: number): number => Number(rank >= 1 && rank <= depth)
  return {
    ...answerScoresOf(conflict, verdict),
    evidenceHit2: hit(2),
    evidenceHit3: hit(3),
    evidenceHit5: hit(5),
    supportRank: hit(3) ? 1 / Math.log2(rank + 1) : 0,
    utilisationGap: hit(3) - score,
    ...(hit(5) && { accuracyWithEvidence: score }),
    ...(score <= 0 && { retrievalFailures: 1 - hit(3) }),
  }
}

export function metricsOf(rubric: Rubric): MetricSpec[] {
  const lowest = rubric === 'penalty' ? -1 : 0
  const range: [number, number] = [lowest, 1]
  return [
    { kind: 'macro', name: 'macroAccuracy', score: 'accuracy', label: 'Macro accuracy', range },
    { kind: 'mean', name: 'accuracy', label: 'Micro accuracy', range },
    { kind: 'macro', name: 'macroEvidenceHit3', score: 'evidenceHit3', label: 'Macro hit at 3' },
    { kind: 'mean', name: 'evidenceHit2', label: 'Evidence hit at 2' },
    { kind: 'mean', name: 'evidenceHit3', label: 'Evidence hit at 3' },
    { kind: 'mean', name: 'evidenceHit5', label: 'Evidence hit at 5' },
    { kind: 'macro', name: 'macroSupportRank', score: 'supportRank', label: 'Macro support rank' },
    { kind: 'mean', name: 'supportRank', label: 'Support rank at 3' },
    { kind: 'mean', name: 'updateOrder', label: 'Update order' },
    { kind: 'mean', name: 'contradictionRecognition', label: 'Contradiction recognition' },
    {
      kind: 'macro',
      name: 'utilisationGap',
      score: 'utilisationGap',
      label: 'Utilisation gap',
      lowerIsBetter: true,
      range: [-1, 1 - lowest],
    },
    { kind: 'mean', name: 'accuracyWithEvidence', label: 'Accuracy given a hit at 5', range },
    {
      kind: 'mean',
      name: 'retrievalFailures',
      label: 'Failures with no hit at 3',
      lowerIsBetter: true,
    },
  ]
}
