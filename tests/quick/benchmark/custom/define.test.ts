import { expect, test } from 'vitest'
import { defineBenchmark } from '../../../../src/benchmark/define.ts'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { contentsOf, questionsOf, scratch, scriptedJudge } from '../../../support/scratch.ts'

const scenarios = [
  {
    sessions: [{ time: new Date('2024-03-15T14:30:00Z'), turns: ['No nuts, please.'] }],
    questions: [
      { question: 'Which filling?', gold: 'Lemon curd', time: '2024-03-20' },
      {
        question: 'What matters?',
        gold: 'All',
        rubric: ['No nuts', 'Serves eighty guests', 'Two tiers'],
      },
      { question: 'Which van?', unanswerable: true, data: { exact: 'none' } },
    ],
  },
]

async function prepare(definition = {}, judge = 'builtin') {
  const benchmark = defineBenchmark({ name: 'cakes', scenarios, ...definition })
  const questions = questionsOf(await benchmark.load({ split: 'default' }))
  return { questions, protocol: benchmark.protocol({ judge }) }
}

test('a list, a function and a file give the same data', async () => {
  const { root, cacheDir } = scratch({ 'cakes.json': JSON.stringify(scenarios) })
  const load = async (scenarios) =>
    contentsOf(
      await defineBenchmark({ name: 'cakes', scenarios }).load({
        split: 'default',
        root,
        cacheDir,
      }),
    )
  const { scenarios: expected, shareable } = await load(scenarios)
  expect((await load(async () => scenarios)).scenarios).toEqual(expected)
  expect((await load('cakes.json')).scenarios).toEqual(expected)
  expect(shareable).toBe(false)
})

test('the judge gets a gold answer, each nugget, or the abstention rule', async () => {
  const { questions, protocol } = await prepare()
  const judge = scriptedJudge((prompt) => {
    const score = prompt.includes('No nuts') ? 1 : prompt.includes('eighty') ? 0.5 : 0
    return JSON.stringify({
      reason: 'So.',
      score,
      label: prompt.includes('Lemon curd') ? 'CORRECT' : 'WRONG',
    })
  })
  const grades = await Promise.all(
    questions.map((question) => protocol.grade({ question, answer: 'Hm.', judge })),
  )
  expect(grades.map(({ scores }) => scores)).toEqual([
    { accuracy: 1 },
    { accuracy: 1, nuggets: 0.5 },
    { accuracy: 0 },
  ])
  expect(grades[1].nuggets[1]).toEqual({ text: 'Serves eighty guests', score: 0.5, reason: 'So.' })
  expect(judge.prompts.at(-1)).toContain('do not hold what the question asks for')
  expect(questions.map(protocol.judgeCalls)).toEqual([1, 3, 1])
  expect(judge.prompts).toHaveLength(5)
})

test('the lexical judge scores all three kinds', async () => {
  const { questions, protocol } = await prepare({}, 'lexical')
  const answers = ['It is lemon curd.', 'No nuts; eighty.', 'I do not know.']
  const grades = questions.map((question, index) =>
    protocol.grade({ question, answer: answers[index], judge: null }),
  )
  expect((await Promise.all(grades)).map(({ scores }) => scores)).toEqual([
    { accuracy: 1 },
    { accuracy: 1, nuggets: 0.5 },
    { accuracy: 1 },
  ])
})

test('its own prompt and grader take over, and the grader may pass a question on', async () => {
  const { questions, protocol } = await prepare({
    answerPrompt: '{now}|{context}|{question}',
    grade: ({ question, answer }) => question.data && answer === question.data.exact,
  })
  expect(answerRequest(protocol, questions[0], 'M').messages[0].content).toBe(
    'Wednesday 20 March 2024, 00:00|M|Which filling?',
  )
  const grade = (question, answer) => protocol.grade({ question, answer, judge: null })
  expect(await grade(questions[2], 'none')).toEqual({ correct: true, scores: { accuracy: 1 } })
  expect(await grade(questions[2], 'I do not know.')).toMatchObject({ correct: false })
  expect(await grade(questions[0], 'Lemon curd')).toMatchObject({ correct: true })
})

test.each([
  [{ name: 'My Cakes' }, 'cannot name a benchmark'],
  [{ answerPrompt: '{question}' }, 'lacks {context}'],
  [{ judgeless: true }, 'needs a "grade" function'],
  [{ scenarios: [] }, 'has no scenarios'],
  [
    { scenarios: [{ sessions: [{ time: new Date('x'), turns: ['a'] }], questions: [] }] },
    'scenario 1: sessions[0].time',
  ],
])('a faulty definition (%#) is refused', async (definition, message) => {
  await expect(prepare(definition)).rejects.toThrow(message)
})

test('it does not pretend to have a published judge', async () => {
  await expect(prepare({}, 'published')).rejects.toThrow('MEMTRIAL_CAKES_JUDGE=builtin')
})
