import { expect, test } from 'vitest'
import halumem from '../../../../benches/halumem/benchmark.ts'
import {
  fileWith,
  loadData,
  questionsOf,
  readJsonLines,
  samplePath,
} from '../../../support/bench-parts.ts'

const readUsers = () => readJsonLines(samplePath('halumem', 'HaluMem-Sample.jsonl'))
const planOf = ({ scenarios: [{ steps }] }) =>
  steps.map(({ sessionCount, questions }) => [sessionCount, ...questions.map(({ id }) => id)])

function edited(edit) {
  const [user] = readUsers()
  edit(user.sessions)
  return { path: fileWith('users.json', user) }
}

test('the sample covers every category', async () => {
  const categories = questionsOf(await loadData(halumem)).map((question) => question.category)
  expect(new Set(categories)).toEqual(new Set(halumem.categories))
})

test('each session is a step with its own cases, and a filler session has none', async () => {
  expect(planOf(await loadData(halumem))).toEqual([
    [1, 's0-q1', 's0-q2', 's0-memories'],
    [1, 's1-q1', 's1-q2', 's1-memories'],
    [1],
    [1, 's3-q1', 's3-q2', 's3-u1', 's3-u2', 's3-memories'],
  ])
})

test('ingesting all first makes one step without extraction, and is noted', async () => {
  const dataset = await loadData(halumem, { options: { ingest: 'all-first' } })
  expect(planOf(dataset)).toEqual([
    [4, 's0-q1', 's0-q2', 's1-q1', 's1-q2', 's3-q1', 's3-q2', 's3-u1', 's3-u2'],
  ])
  expect(questionsOf(dataset)[0].time).toBe('2025-06-20T18:12:00.000Z')
  expect(dataset.notes[0]).toMatch(/could see later sessions/)
})

test("OmniMemEval's profile ingests all first, stamps end times and only asks questions", async () => {
  const dataset = await loadData(halumem, { options: { profile: 'omnimemeval' } })
  expect(planOf(dataset)).toEqual([[4, 's0-q1', 's0-q2', 's1-q1', 's1-q2', 's3-q1', 's3-q2']])
  expect((await dataset.scenarios[0].sessions())[0].time).toBe('2025-02-03T18:14:00.000Z')
})

test('questions carry their evidence sessions, and updates search for the new fact', async () => {
  const questions = questionsOf(await loadData(halumem))
  const find = (id) => questions.find((question) => question.id === id)
  expect(find('s1-q2').evidence).toEqual({ sessionIds: ['s0', 's1'] })
  expect(find('s0-q2')).toMatchObject({ category: 'memory-boundary', unanswerable: true })
  expect(find('s3-u1')).toMatchObject({
    task: 'search',
    topK: 10,
    text: 'Ilse moved from Ghent to Ostend.',
  })
})

test('sessions keep the order of the file, whatever their times', async () => {
  const context = edited((sessions) =>
    Object.assign(sessions[2], { start_time: 'Jan 01, 2020, 23:30:00' }),
  )
  const sessions = await (await loadData(halumem, context)).scenarios[0].sessions()
  expect(sessions.map(({ id }) => id)).toEqual(['s0', 's1', 's2', 's3'])
  expect(sessions[2].time).toBe('2020-01-01T23:30:00.000Z')
})

test('booleans and numbers may be spelled either way', async () => {
  const respelled = edited((sessions) => {
    for (const point of sessions.flatMap((session) => session.memory_points)) {
      Object.assign(point, {
        is_update: point.is_update === 'True',
        importance: `${point.importance}`,
      })
    }
  })
  expect((await loadData(halumem, respelled)).hash).toBe(
    (
      await loadData(
        halumem,
        edited(() => {}),
      )
    ).hash,
  )
})

test.each([
  [
    (sessions) => Object.assign(sessions[1], { start_time: 'soon' }),
    /sessions\[1\].start_time.*"soon"/,
  ],
  [(sessions) => delete sessions[0].questions[1].answer, /questions\[1\].answer is missing/],
])('a bad field is named (%#)', async (edit, message) => {
  await expect(loadData(halumem, edited(edit))).rejects.toThrow(message)
})
