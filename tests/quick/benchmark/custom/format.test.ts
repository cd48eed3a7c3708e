import fc from 'fast-check'
import { expect, test } from 'vitest'
import benchmark from '../../../../benches/custom/benchmark.ts'
import {
  contentsOf,
  loadPath,
  questionsOf,
  SEEDED,
  scratch,
  scratchFile,
} from '../../../support/scratch.ts'

const QUESTION = { question: 'Where?', gold: 'Oslo' }
const SESSIONS = [['I live in Oslo.'], ['I moved to Bergen.', 'It rains.']]

const load = (scenario) => loadPath(benchmark, scratchFile(JSON.stringify(scenario)))
const withQuestion = (fields) => ({ sessions: SESSIONS, questions: [{ ...QUESTION, ...fields }] })

test('the shortest form gets ids, roles and a category', async () => {
  const { scenarios } = await contentsOf(await load({ sessions: [['Hi.']], questions: [QUESTION] }))
  expect(scenarios).toEqual([
    {
      id: 'scenario-1',
      speakers: ['user'],
      characters: 3,
      sessions: [{ id: 's1', turns: [{ id: 's1:1', role: 'user', text: 'Hi.' }] }],
      steps: [
        {
          sessionCount: 1,
          questions: [{ id: 'q1', category: 'general', text: 'Where?', gold: 'Oslo' }],
        },
      ],
    },
  ])
})

test('a chat export is read under its own names', async () => {
  const messages = [
    { role: 'Human', name: 'Ana', content: 'Hi.', timestamp: 1_710_513_000, tokens: 2 },
    { role: 'assistant', content: null },
  ]
  const question = {
    text: 'Any?',
    answer: false,
    category: 'Small Talk.',
    tags: 'New',
    rubric: null,
    time: '',
  }
  const dataset = await load({ id: 7, sessions: [{ messages }], questions: [question] })
  expect(await dataset.scenarios[0].sessions()).toEqual([
    {
      id: 's1',
      time: '2024-03-15T14:30:00.000Z',
      turns: [{ id: 's1:1', role: 'user', speaker: 'Ana', text: 'Hi.' }],
    },
  ])
  expect(questionsOf(dataset)).toEqual([
    { id: 'q1', text: 'Any?', gold: 'false', category: 'small-talk', tags: ['new'] },
  ])
})

test.each([
  ['s2', { sessionIds: ['s2'] }],
  [2, { sessionIds: ['s2'], turnIds: ['s2:2'] }],
  [['s1', 's2:1'], { sessionIds: ['s1', 's2'], turnIds: ['s1:1', 's2:1'] }],
])('evidence %j is %j', async (evidence, resolved) => {
  expect(questionsOf(await load(withQuestion({ evidence })))[0].evidence).toEqual(resolved)
})

test('a question sees exactly the sessions up to its "after"', async () => {
  const { write } = scratch()
  const sessions = fc
    .array(fc.constantFrom(['Text.'], [], [' ']), { maxLength: 6 })
    .map((rest) => [...rest, ['Last.']])
  const property = fc.asyncProperty(
    sessions,
    fc.array(fc.nat(), { minLength: 1 }),
    async (sessions, picks) => {
      const seen = picks.map((pick) => (pick % sessions.length) + 1)
      const questions = seen.map((count, id) => ({ ...QUESTION, id, after: `s${count}` }))
      const dataset = await benchmark.load({
        path: write('a.json', JSON.stringify({ sessions, questions })),
      })
      const [scenario] = dataset.scenarios
      const history = await scenario.sessions()
      let ingested = 0
      for (const step of scenario.steps) {
        ingested += step.sessionCount
        for (const question of step.questions) {
          const allowed = history.filter(({ id }) => Number(id.slice(1)) <= seen[question.id])
          expect(history.slice(0, ingested)).toEqual(allowed)
        }
      }
      expect(questionsOf(dataset)).toHaveLength(picks.length)
    },
  )
  await fc.assert(property, SEEDED)
})

test('a folder joins its files in the order of their names', async () => {
  const file = (id) => JSON.stringify({ id, ...withQuestion({}) })
  const { root } = scratch({
    'b.jsonl': file('second'),
    'a.json': file('first'),
    'notes.md': '#',
  })
  expect((await loadPath(benchmark, root)).scenarios.map(({ id }) => id)).toEqual([
    'first',
    'second',
  ])
})

test.each([
  [
    withQuestion({ rubrik: ['a'] }),
    'questions[0]: "rubrik" is not a field; did you mean "rubric"?',
  ],
  [withQuestion({ gold: null }), 'scenario-1/q1 has nothing to be graded by'],
  [withQuestion({ after: 's3' }), 'question q1: "after" names the session "s3". Did you mean'],
  [withQuestion({ evidence: 's9' }), 'its evidence "s9" is no session or turn'],
  [withQuestion({ evidence: 1 }), 'Write it as "<session>:1"'],
  [withQuestion({ evidence: 's2', after: 's1' }), 'comes later than "after"'],
  [withQuestion({ time: '01/02/24' }), 'questions[0].time: expected an unambiguous date'],
  [withQuestion({ id: 'a/b' }), 'an id cannot hold "/"'],
  [{ ...withQuestion({}), formatVersion: 2 }, 'reads version 1 only'],
  [
    { ...withQuestion({}), sessions: [[{ role: 'narrator', text: 'x' }]] },
    'expected user, assistant or system',
  ],
  [{ ...withQuestion({}), sessions: [[{ role: 'user' }]] }, 'sessions[0].turns[0].text is missing'],
  [{ ...withQuestion({}), sessions: [[]] }, 'its sessions hold no text'],
  [
    { sessions: SESSIONS, questions: [{ ...QUESTION, id: 'q2' }, QUESTION] },
    'the question id "q2" appears twice',
  ],
  [{ sessions: SESSIONS }, 'line 1 (item 1): questions is missing'],
])('a faulty scenario (%#) is refused', async (scenario, message) => {
  await expect(load(scenario)).rejects.toThrow(message)
})
