import { expect, test } from 'vitest'
import memconflict from '../../../../benches/memconflict/benchmark.ts'
import { fileWith, loadData, questionsOf } from '../../../support/bench-parts.ts'

const said = (content) => [{ role: 'user', content }]
const question = {
  question_id: 'Q_001',
  question: 'Where?',
  answer: 7,
  conflict_type: 'static_conflict',
}

function loadSessions(...sessions) {
  const chain = sessions.map((session, index) => ({
    Session_ID: index,
    Date: '2022-01-05',
    ...session,
  }))
  return loadData(memconflict, {
    path: fileWith('data.jsonl', { ID: 'p', Full_Session_Chain: chain }),
  })
}

test('the sample covers every conflict, and asks a question again after a change', async () => {
  const questions = questionsOf(await loadData(memconflict))
  expect(new Set(questions.map(({ category }) => category))).toEqual(
    new Set(memconflict.categories),
  )
  expect(questions.filter(({ text }) => text === 'Where does the user live now?')).toMatchObject([
    {
      id: 's1-Q_001',
      time: '2022-06-13T00:00:00.000Z',
      gold: expect.stringContaining('to Trondheim'),
    },
    {
      id: 's3-Q_001',
      time: '2023-04-03T00:00:00.000Z',
      gold: expect.stringContaining('to Uppsala'),
    },
  ])
})

test('turns are ordered by number, and malformed messages are dropped and counted', async () => {
  const dataset = await loadSessions({
    Session_Dialogue: {
      dialogue_turn_10: [{ role: ' Assistant', content: 'ten', name: 'extra' }],
      dialogue_turn_2: [...said('two'), { assistant: 'content', content: 'lost' }],
      dialogue_turn_3: [{ role: 'user' }, { assistant: { content: 'lost' } }, ...said('')],
    },
  })
  const [session] = await dataset.scenarios[0].sessions()
  expect(session.turns.map((turn) => turn.text)).toEqual(['two', 'ten'])
  expect(dataset.notes).toEqual(['Messages dropped for lack of a role or a text: 4.'])
})

test('a session without messages is not ingested, but its questions are asked', async () => {
  const { scenarios } = await loadSessions(
    { Session_Dialogue: { dialogue_turn_1: said('one') } },
    { Session_Dialogue: {}, Session_Questions: [question] },
  )
  expect(await scenarios[0].sessions()).toHaveLength(1)
  expect(scenarios[0].steps).toMatchObject([
    { sessionCount: 1, questions: [] },
    { sessionCount: 0, questions: [{ id: 's1-Q_001', gold: '7' }] },
  ])
})

test.each([
  [{}, /Session_Dialogue is missing/],
  [{ Session_Dialogue: {}, Date: '05/01/22' }, /Date: expected an unambiguous date/],
  [
    { Session_Dialogue: {}, Session_Questions: [{ ...question, conflict_type: 'odd' }] },
    /conflict_type/,
  ],
])('a bad field is named (%#)', async (session, message) => {
  await expect(loadSessions(session)).rejects.toThrow(message)
})
