import type { MetricSpec, Scores } from '../../src/contract/record.ts'
import type { ScoreVerdict } from '../../src/scoring/verdicts.ts'
import { MEMORY_TYPES, type MemoryType, type Point } from './schema.ts'

/** `OTHER` is a failure of neither kind, or one that the judge was not asked to name. */
export type Outcome = 'CORRECT' | 'HALLUCINATION' | 'OMISSION' | 'OTHER'

export interface OutcomeVerdict {
  outcome: Outcome
  reason: string
}

export interface SupportVerdict extends ScoreVerdict {
  /** The memory is about attributes that the gold points are about too. */
  isTarget: boolean
}

export type RecalledPoint = Pick<Point, 'type' | 'isInterference' | 'importance'> & {
  score: number
}

export function questionScores(outcome: Outcome): Scores {
  const accuracy = Number(outcome === 'CORRECT')
  if (outcome === 'OTHER') return { accuracy }
  return {
    accuracy,
    hallucination: Number(outcome === 'HALLUCINATION'),
    omission: Number(outcome === 'OMISSION'),
  }
}

export function updateScores(outcome: Outcome, type: MemoryType): Scores {
  return {
    updateCorrect: Number(outcome === 'CORRECT'),
    updateHallucination: Number(outcome === 'HALLUCINATION'),
    updateOmission: Number(outcome === 'OMISSION'),
    updateOther: Number(outcome === 'OTHER'),
    [`${type}Held`]: Number(outcome === 'CORRECT'),
    [`${type}Points`]: 1,
  }
}

/** Sums and counts, since the metrics pool points and memories over all sessions. */
export function extractionScores(points: RecalledPoint[], memories: SupportVerdict[]) {
  const gold = points.filter((point) => !point.isInterference)
  const falseClaims = points.filter((point) => point.isInterference)
  const targets = memories.filter((memory) => memory.isTarget)
  const byType = MEMORY_TYPES.flatMap((type): [string, number][] => {
    const members = points.filter((point) => point.type === type)
    return [
      [`${type}Held`, sum(members, ({ score }) => score === 1)],
      [`${type}Points`, members.length],
    ]
  })
  return {
    goldHeld: sum(gold, ({ score }) => score === 1),
    goldPoints: gold.length,
    weightHeld: sum(gold, ({ score, importance }) => score * importance),
    goldWeight: sum(gold, ({ importance }) => importance),
    falseClaimsResisted: sum(falseClaims, ({ score }) => score === 0),
    falseClaims: falseClaims.length,
    targetSupport: sum(targets, ({ score }) => score),
    targetMemories: targets.length,
    memorySupport: sum(memories, ({ score }) => score),
    extractedMemories: memories.length,
    ...Object.fromEntries(byType),
  }
}

function sum<Item>(items: Item[], amountOf: (item: Item) => number | boolean): number {
  return items.reduce((total, item) => total + Number(amountOf(item)), 0)
}

function failure(name: string, label: string): MetricSpec {
  return { kind: 'mean', name, label, lowerIsBetter: true }
}

function ratio(name: string, label: string, numerator: string, denominator: string): MetricSpec {
  return { kind: 'ratio', name, label, numerator, denominator }
}

export const OFFICIAL_METRICS: MetricSpec[] = [
  failure('hallucination', 'Hallucination'),
  failure('omission', 'Omission'),
  { kind: 'mean', name: 'updateCorrect', label: 'Updates: correct' },
  failure('updateHallucination', 'Updates: hallucination'),
  failure('updateOmission', 'Updates: omission'),
  failure('updateOther', 'Updates: other failure'),
  ratio('memoryRecall', 'Memory recall', 'goldHeld', 'goldPoints'),
  ratio('weightedRecall', 'Weighted recall', 'weightHeld', 'goldWeight'),
  ratio('targetPrecision', 'Target precision', 'targetSupport', 'targetMemories'),
  ratio('memoryAccuracy', 'Memory accuracy', 'memorySupport', 'extractedMemories'),
  ratio('falseMemoryResistance', 'False memory resistance', 'falseClaimsResisted', 'falseClaims'),
  {
    kind: 'harmonic',
    name: 'extractionF1',
    label: 'Extraction F1',
    of: ['memoryRecall', 'targetPrecision'],
  },
  ...MEMORY_TYPES.map((type) =>
    ratio(`${type}Accuracy`, `Accuracy on ${type} points`, `${type}Held`, `${type}Points`),
  ),
]
