// Runs as the reporters get them. The people are fictional.
import { compareRuns } from '../../../src/analysis/compare/compare.ts'
import { summarize } from '../../../src/analysis/summarize.ts'

const METRICS = [
  { name: 'accuracy', label: 'Accuracy', kind: 'mean' },
  { name: 'evidenceRecall', label: 'Evidence recall', kind: 'mean', stage: 'search' },
  { name: 'contextTokens', kind: 'mean', stage: 'search', unit: 'count', lowerIsBetter: true },
  { name: 'unmeasured', kind: 'mean' },
]

const USAGE = { calls: 1, inputTokens: 1200, outputTokens: 10, costUsd: 0.00625, savedUsd: 0.0025 }

function makeRecord(index, more = {}) {
  const correct = more.correct ?? index % 4 !== 0
  const scenario = `talk-${index % 5}`
  const cause = index % 8 === 0 ? 'never-stored' : 'misused'
  return {
    id: `${scenario}/q${index}`,
    scenario,
    category: index % 2 === 0 ? 'temporal' : 'single-hop',
    question: `Where did Ines moor boat ${index}?`,
    gold: `At pier ${index}`,
    evidence: { turnIds: ['t2'] },
    status: 'scored',
    answer: correct ? `Pier ${index}` : 'In the marina',
    memories: [
      { text: 'Tomas: The marina is full.', turnIds: ['t1'], score: 2.5 },
      { text: `Ines: Boat ${index} is at pier ${index}.`, turnIds: ['t2'], score: 1.25 },
    ],
    correct,
    scores: { accuracy: Number(correct), evidenceRecall: 0.5, contextTokens: 1200 },
    reason: correct ? 'It names the pier.' : 'It names no pier.',
    cause: correct ? undefined : { name: cause, estimated: index === 0 },
    timings: { searchMs: index % 10 === 9 ? 1500 : 12 },
    usage: { answer: { ...USAGE, cachedCalls: index % 4 === 0 ? 1 : 0 } },
    ...more,
  }
}

export function makeRecords(count, more = () => ({})) {
  return Array.from({ length: count }, (_, index) => makeRecord(index, more(index)))
}

function makeConversation(scenario) {
  const turn = (id, speaker, text) => ({ id, role: 'user', speaker, text })
  return {
    scenario,
    sessions: [
      { id: 'first', turns: [turn('t1', 'Tomas', 'The marina is full.')] },
      {
        id: 'second',
        time: '2024-05-03T10:00:00.000Z',
        annotations: ['Conflict: the boat has moved.'],
        turns: [turn('t2', 'Ines', 'I moored it at the pier.'), turn('t3', 'Tomas', 'Good.')],
      },
    ],
  }
}

/** 40 questions unless given, of which 75% are right. */
export function makeRun({ records = makeRecords(40), ...more } = {}) {
  const distinct = (key) => [...new Set(records.map((record) => record[key]))]
  const manifest = {
    ...MANIFEST,
    categories: distinct('category'),
    cases: distinct('id'),
    ...more.manifest,
  }
  const summary = {
    ...summarize(manifest, records, []),
    complete: true,
    problems: [],
    gate: { status: 'none', thresholds: [], baseline: null },
    ...more.summary,
  }
  const conversations = distinct('scenario').map(makeConversation)
  return { folder: 'results/harbour/one', manifest, summary, records, conversations }
}

/** `weak` trails, and the data cannot separate `strong` from `close`. */
export function makeComparison() {
  const run = (adapter, isRight, contextTokens) => {
    const records = makeRecords(200, (index) => ({
      correct: isRight(index),
      scores: { accuracy: Number(isRight(index)), contextTokens },
    }))
    return makeRun({
      records,
      manifest: { adapter: { ...MANIFEST.adapter, label: adapter } },
    })
  }
  return compareRuns([
    run('weak', (index) => index < 40, 0),
    run('close', (index) => index < 158, 20_000),
    run('strong', (index) => index < 160, 900),
  ])
}

export const BASELINE_CHECK = {
  baseline: 'main.json',
  metric: 'accuracy',
  margin: 0.03,
  verdict: 'fail',
  blocked: true,
  n: 40,
  baselineValue: 0.775,
  value: 0.75,
  difference: -0.025,
  interval: [-0.04, -0.01],
  minimumDetectable: 0.021,
  gained: ['talk-1/q1'],
  lost: ['talk-0/q0', 'talk-4/q4'],
}

export const THRESHOLD_CHECK = {
  metric: 'accuracy',
  group: 'temporal',
  operator: '>=',
  threshold: 0.6,
  value: 0.5,
  passed: false,
  withinNoise: true,
}

export const FAILED_GATE = {
  status: 'failed',
  thresholds: [THRESHOLD_CHECK],
  baseline: BASELINE_CHECK,
}

const MANIFEST = {
  formatVersion: 1,
  memtrialVersion: '1.2.3',
  run: 'one',
  benchmark: { name: 'harbour', title: 'Harbour', credit: 'Written for these tests.' },
  split: 'full',
  adapter: {
    source: './mine.ts',
    name: 'mine',
    label: 'mine',
    version: '2',
    options: { k: 1 },
    traits: {},
  },
  fingerprint: {
    benchmark: 'harbour',
    benchmarkVersion: 1,
    data: 'abc123',
    options: {},
    topK: 20,
    answerer: 'small-model',
    answerParams: {},
    answerPrompts: 'def456',
    judge: 'builtin',
    judgeModel: 'large-model',
    judgeParams: {},
    judgePrompts: '789abc',
    judgeVotes: 1,
  },
  fallbacks: [],
  notes: [],
  until: 'judge',
  settings: {},
  servedModels: { answer: ['small-model-1'], judge: ['large-model-1'] },
  git: { commit: 'fedcba', dirty: true },
  startedAt: '2025-01-02T03:04:05.000Z',
  finishedAt: '2025-01-02T03:05:05.000Z',
  tags: [],
  aliases: {},
  metrics: METRICS,
  headline: 'accuracy',
}
