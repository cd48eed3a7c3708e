import { expect, test } from 'vitest'
import { compareRuns } from '../../../src/analysis/compare/compare.ts'
import { casesOf, evenRun, runOf, runsDifferingBy } from './cases.ts'

const ranks = (comparison) => comparison.runs.map((run) => run.rank)

test('a pair gives b minus a, with what b gained and lost', () => {
  const [a, b] = runsDifferingBy(Array(10).fill([8, 2, 100]))
  const { pairs } = compareRuns([runOf(a, { label: 'old' }), runOf(b, { label: 'new' })])
  expect(pairs).toMatchObject([
    {
      a: 'old',
      b: 'new',
      difference: expect.closeTo(0.06),
      interval: [expect.closeTo(0.03755, 5), expect.closeTo(0.08245, 5)],
      gained: 80,
      lost: 20,
      better: 'new',
    },
  ])
})

test('runs that the data cannot separate share a rank', () => {
  const [a, b] = runsDifferingBy(Array(10).fill([6, 5, 100]))
  const runs = [evenRun(50, { label: 'c' }), runOf(a, { label: 'a' }), runOf(b, { label: 'b' })]
  expect(ranks(compareRuns(runs))).toEqual([3, 1, 1])
})

test('a win that is significant alone is a tie among many runs', () => {
  const [a, b] = runsDifferingBy(Array(10).fill([4, 2, 100]))
  const runs = [b, a, a, a].map((records, index) => runOf(records, { label: `run${index}` }))
  expect(ranks(compareRuns(runs.slice(0, 2)))).toEqual([1, 2])
  expect(ranks(compareRuns(runs))).toEqual([1, 1, 1, 1])
})

test('where lower is better, the lower run leads', () => {
  const runs = [0.4, 0.1].map((hallucination) =>
    runOf(casesOf([Array(50).fill({ scores: { hallucination } })]), { label: `${hallucination}` }),
  )
  expect(ranks(compareRuns(runs, 'hallucination'))).toEqual([2, 1])
})

test('two configurations of one adapter are told apart', () => {
  const labels = (...names) =>
    compareRuns(names.map((run) => evenRun(70, { run }))).runs.map((run) => run.label)
  expect(labels('small', 'large')).toEqual(['small', 'large'])
  expect(labels('same', 'same')).toEqual(['same (1)', 'same (2)'])
})

test('another harness is named, and the comparison goes on', () => {
  const other = evenRun(60, { label: 'other', fingerprint: { topK: 5 } })
  const { differences, pairs } = compareRuns([evenRun(70), other])
  expect(differences).toEqual([{ field: 'topK', label: 'top-k', values: ['20', '5'] }])
  expect(pairs[0].difference).toBeCloseTo(-0.1)
})

test('only the questions that every run scored count, and it says so', () => {
  const part = runOf(evenRun(70).records.slice(0, 70), { label: 'part' })
  const { questions, runs, notes } = compareRuns([evenRun(70), part])
  expect([questions, runs[0].value]).toEqual([70, 1])
  expect(notes).toEqual([expect.stringContaining('930 of the 1000 scored questions of mine')])
})

test('one id that stands for different questions is not paired', () => {
  const asking = (label, ...questions) =>
    runOf(casesOf([questions.map((question) => ({ question, scores: { accuracy: 1 } }))]), {
      label,
    })
  expect(compareRuns([asking('a', 'Who?', 'When?'), asking('b', 'Who?', 'Why?')]).questions).toBe(1)
})

test('each category is ranked on its own', () => {
  const run = (label, temporal) => {
    const own = Array(30).fill({ category: 'temporal', scores: { accuracy: temporal } })
    return runOf(casesOf([[...Array(30).fill(1), ...own]]), { label })
  }
  const { categories } = compareRuns([run('a', 0), run('b', 1)])
  expect([ranks(categories['single-hop']), ranks(categories.temporal)]).toEqual([
    [1, 1],
    [2, 1],
  ])
})

test('runs that stopped after the search are compared on retrieval', () => {
  const records = casesOf([[{ scores: { evidenceRecall: 1 } }]])
  const runs = ['a', 'b'].map((label) => runOf(records, { label }))
  expect(compareRuns(runs).metric.name).toBe('evidenceRecall')
  expect(() => compareRuns(runs, 'accuracy')).toThrow('None of the runs has "accuracy"')
})

test('two judgings of the same answers give agreement, kappa and the flips', () => {
  const judged = (label, marks, answer = 'Oslo') => {
    const cases = marks.map((mark) => ({ answer, correct: !!mark, scores: { accuracy: mark } }))
    return runOf(casesOf([cases]), { label })
  }
  const strict = judged('strict', [1, 0, 0, 0])
  expect(compareRuns([strict, judged('lenient', [1, 1, 0, 0])]).judgeAgreement).toMatchObject([
    { agreement: { value: 0.75 }, kappa: 0.5, flips: [{ id: 's0/q1', acceptedBy: 'lenient' }] },
  ])
  expect(compareRuns([strict, judged('again', [1, 0, 0, 0])]).judgeAgreement[0].kappa).toBe(1)
  expect(compareRuns([strict, judged('other', [1, 1, 0, 0], 'Rome')]).judgeAgreement).toEqual([])
})

test.for([
  ['two runs or more', [evenRun(70)]],
  ['different benchmarks', [evenRun(70), evenRun(70, { benchmark: { name: 'other' } })]],
  ['No question is scored in all', [evenRun(70), runOf([])]],
])('refuses with: %s', ([message, runs]) => {
  expect(() => compareRuns(runs)).toThrow(message)
})
