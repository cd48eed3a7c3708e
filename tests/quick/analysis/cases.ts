export const ACCURACY = { name: 'accuracy', kind: 'mean' }

/** Questions per conversation in LoCoMo's four default categories. */
export const LOCOMO_SIZES = [152, 81, 152, 199, 178, 123, 150, 191, 156, 158]

/** Scored records from one list per scenario. An item is an accuracy, or fields of the record. */
export function casesOf(scenarios) {
  return scenarios.flatMap((items, scenario) =>
    items.map((item, index) => ({
      id: `s${scenario}/q${index}`,
      scenario: `s${scenario}`,
      category: 'single-hop',
      status: 'scored',
      ...(typeof item === 'number' ? { scores: { accuracy: item } } : item),
    })),
  )
}

/** `total` verdicts, of which the first `correct` are right. */
export function verdicts(correct, total) {
  return Array.from({ length: total }, (_, index) => Number(index < correct))
}

/** Two runs that differ by `[gained, lost, total]` in each scenario. */
export function runsDifferingBy(scenarios) {
  const before = scenarios.map(([gained, , total]) => verdicts(gained, total).map((v) => 1 - v))
  const after = scenarios.map(([gained, lost, total]) =>
    Array.from({ length: total }, (_, index) => Number(index < gained || index >= gained + lost)),
  )
  return [casesOf(before), casesOf(after)]
}

export const METRICS = [
  ACCURACY,
  { name: 'macroAccuracy', kind: 'macro', score: 'accuracy' },
  { name: 'f1', kind: 'mean', stage: 'answer' },
  { name: 'evidenceRecall', kind: 'mean', stage: 'search' },
  { name: 'hallucination', kind: 'mean', lowerIsBetter: true },
  { name: 'penalised', kind: 'mean', range: [-1, 1] },
  { name: 'contextTokens', kind: 'mean', unit: 'count', lowerIsBetter: true, stage: 'search' },
]

/** A finished run, with as much of a manifest and a summary as gates and comparisons read. */
export function runOf(records, { label = 'mine', fingerprint = {}, ...manifest } = {}) {
  const scored = records.filter((record) => record.status === 'scored').length
  return {
    folder: `results/quiz/${manifest.run ?? `${label}-1`}`,
    records,
    summary: { complete: true, counts: { planned: records.length, scored } },
    manifest: {
      run: `${label}-1`,
      benchmark: { name: 'quiz' },
      split: 'full',
      adapter: { source: label, name: label, label },
      fingerprint: {
        benchmark: 'quiz',
        benchmarkVersion: 1,
        data: 'a'.repeat(64),
        options: {},
        topK: 20,
        answerer: 'small-model',
        answerParams: {},
        answerPrompts: 'b'.repeat(64),
        judge: 'builtin',
        judgeModel: 'small-model',
        judgeParams: {},
        judgePrompts: 'c'.repeat(64),
        judgeVotes: 1,
        ...fingerprint,
      },
      fallbacks: [],
      until: 'judge',
      categories: ['single-hop', 'temporal'],
      tags: ['hard'],
      aliases: { factual: 'single-hop' },
      metrics: METRICS,
      headline: 'accuracy',
      cases: records.map((record) => record.id),
      ...manifest,
    },
  }
}

/** Ten scenarios of 100 questions, with the first `correct` of each right. */
export function evenRun(correct, manifest) {
  return runOf(casesOf(Array(10).fill(verdicts(correct, 100))), manifest)
}
