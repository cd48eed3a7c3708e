import { expect, test } from 'vitest'
import benchmark from '../../../../benches/longmemeval/benchmark.ts'
import { loadPath, questionsOf, samplePath } from '../../../support/scratch.ts'
import { assistant, loadRecords, recordOf, user } from './records.ts'

const DAY = '2023/05/20 (Sat) 10:00'
const SESSIONS = [['answer_1', DAY, [user('One.', true)]]]

test('the sample covers every type and abstention', async () => {
  const questions = questionsOf(await loadPath(benchmark, samplePath('longmemeval')))
  expect(new Set(questions.map(({ category }) => category))).toEqual(new Set(benchmark.categories))
  expect(questions.filter(({ unanswerable }) => unanswerable)).toHaveLength(2)
})

test('sessions are sorted stably, kept when repeated or later than the question, and dropped when empty', async () => {
  const dataset = await loadRecords(
    recordOf([
      ['answer_1', '2023/05/31 (Wed) 08:00', [assistant('Hello.', false), user('Two.', true)]],
      ['filler', DAY, [user('First.')]],
      ['empty', DAY, []],
      ['filler', DAY, [user(' '), user('Second.')]],
    ]),
  )
  const [scenario] = dataset.scenarios
  const sessions = await scenario.sessions()
  expect(sessions.map(({ id, time }) => [id, time])).toEqual([
    ['filler', '2023-05-20T10:00:00.000Z'],
    ['filler#4', '2023-05-20T10:00:00.000Z'],
    ['answer_1', '2023-05-31T08:00:00.000Z'],
  ])
  expect(sessions[2].turns[1]).toStrictEqual({ id: 'answer_1:2:user', role: 'user', text: 'Two.' })
  expect(scenario.steps).toMatchObject([{ sessionCount: 3 }])
  expect(questionsOf(dataset)).toMatchObject([
    {
      gold: '3',
      time: '2023-05-30T23:40:00.000Z',
      evidence: { sessionIds: ['answer_1'], turnIds: ['answer_1:2:user'] },
    },
  ])
  expect(dataset.notes).toEqual(['Sessions without text, left out: 1.'])
})

test('an abstention question keeps its type, and has no evidence to recall', async () => {
  const [question] = questionsOf(await loadRecords(recordOf(SESSIONS, { question_id: 'q1_abs' })))
  expect(question).toMatchObject({
    category: 'multi-session',
    tags: ['abstention'],
    unanswerable: true,
  })
  expect(question.evidence).toBeUndefined()
})

test.each([
  [{ haystack_dates: [] }, 'must be equally long'],
  [{ haystack_dates: ['last week'] }, 'haystack_dates[0]: expected an unambiguous date'],
  [{ question_date: undefined }, 'question_date is missing'],
  [{ question_type: 'abstention' }, 'question_type'],
  [{ answer: '' }, 'answer: expected some text'],
])('%j is refused', async (fields, message) => {
  await expect(loadRecords(recordOf(SESSIONS, fields))).rejects.toThrow(message)
})

test('hypotheses are ASCII lines of id and answer, without the unanswered', () => {
  const records = [
    { scenario: 'a_abs', answer: 'Café\n🙂' },
    { scenario: 'b', answer: null },
  ]
  expect(benchmark.artifacts(records)).toEqual({
    'hypotheses.jsonl': '{"question_id":"a_abs","hypothesis":"Caf\\u00e9\\n\\ud83d\\ude42"}\n',
  })
})
