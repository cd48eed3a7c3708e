import type { Protocol, Question } from '../contract/benchmark.ts'
import type { MetricSpec } from '../contract/record.ts'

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
export function metricsOf(protocol: Protocol, questions: readonly Question[]): MetricSpec[] {
  const specs = [
    ...VERDICTS,
    ...(questions.some((question) => question.rubric?.length) ? [NUGGETS] : []),
    ...(protocol.metrics ?? []),
    ...(questions.some((question) => question.gold !== null) ? TEXT : []),
    ...RETRIEVAL,
  ]
  const own = new Map(protocol.metrics?.map((spec) => [spec.name, spec]))
  return [...new Map(specs.map((spec) => [spec.name, own.get(spec.name) ?? spec])).values()]
}
