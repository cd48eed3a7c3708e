import type { Memory } from '../contract/adapter.ts'
import type { Protocol, Question } from '../contract/benchmark.ts'
import type { MetricSpec, Scores } from '../contract/record.ts'
import { groupBy } from '../support/collections.ts'
import { bleu, bleuTokens } from './bleu.ts'
import { f1, f1Mem0 } from './f1.ts'
import { type Ranking, rankingMetrics, TEXT_RECALL } from './ranking.ts'

const VERDICTS: MetricSpec[] = [
  { name: 'accuracy', label: 'Accuracy', kind: 'mean' },
  { name: 'macroAccuracy', label: 'Macro accuracy', kind: 'macro', score: 'accuracy' },
]

const NUGGETS: MetricSpec = { name: 'nuggets', label: 'Nuggets', kind: 'mean' }

const TEXT: MetricSpec[] = [
  { name: 'f1', label: 'F1', kind: 'mean', stage: 'answer' },
  { name: 'f1Mem0', label: 'F1 (Mem0)', kind: 'mean', stage: 'answer' },
  { name: 'bleu', label: 'BLEU-1', kind: 'mean', stage: 'answer' },
  { name: 'bleu4', label: 'BLEU-4', kind: 'mean', stage: 'answer' },
]

const RETRIEVAL: MetricSpec[] = [
  { name: 'evidenceRecall', label: 'Evidence recall', kind: 'mean', stage: 'search' },
  { name: 'evidenceHit', label: 'Evidence hit rate', kind: 'mean', stage: 'search' },
  {
    name: 'contextTokens',
    label: 'Context tokens (est.)',
    kind: 'mean',
    stage: 'search',
    unit: 'count',
    lowerIsBetter: true,
  },
]

/** The standard metrics that the questions allow, and the benchmark's own. */
export function metricsOf(
  protocol: Protocol,
  questions: readonly Question[],
  ranking?: Ranking,
): MetricSpec[] {
  const isRanked = ranking && questions.some(({ evidence }) => evidence)
  const specs = [
    ...VERDICTS,
    ...(questions.some((question) => question.rubric?.length) ? [NUGGETS] : []),
    ...(protocol.metrics ?? []),
    ...(questions.some((question) => question.gold !== null) ? TEXT : []),
    ...RETRIEVAL,
    ...(isRanked ? [TEXT_RECALL, ...rankingMetrics(ranking)] : []),
  ]
  const own = new Map(protocol.metrics?.map((spec) => [spec.name, spec]))
  return [...new Map(specs.map((spec) => [spec.name, own.get(spec.name) ?? spec])).values()]
}

/** Word overlap with the gold text, where there is one. A benchmark may have its own F1. */
export function textScores(answer: string, gold: string | null, ownF1?: number): Scores {
  if (gold === null) return {}
  const answerTokens = bleuTokens(answer)
  const goldTokens = bleuTokens(gold)
  return {
    f1: ownF1 ?? f1(answer, gold),
    f1Mem0: f1Mem0(answer, gold),
    bleu: bleu(answerTokens, goldTokens, 1),
    bleu4: bleu(answerTokens, goldTokens, 4),
  }
}

/** How much of the evidence the hits come from: by turn, or by session where no turn is named. */
export function evidenceScores(memories: Memory[], evidence: Question['evidence']): Scores {
  const byTurn = Boolean(evidence?.turnIds?.length)
  const wanted = new Set(byTurn ? evidence?.turnIds : evidence?.sessionIds)
  if (wanted.size === 0) return {}
  const found = [...wanted].filter((id) =>
    memories.some((memory) => (byTurn ? memory.turnIds?.includes(id) : memory.sessionId === id)),
  )
  return { evidenceRecall: found.length / wanted.size, evidenceHit: Number(found.length > 0) }
}

/** Each score's mean over those that have it. */
export function meanScores(results: { scores: Scores }[]): Scores {
  const byName = groupBy(
    results.flatMap(({ scores }) => Object.entries(scores)),
    ([name]) => name,
  )
  const means = [...byName].map(([name, all]) => [
    name,
    all.reduce((sum, [, value]) => sum + value, 0) / all.length,
  ])
  return Object.fromEntries(means)
}
