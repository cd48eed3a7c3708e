import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { readProbes } from '../../../cli/audit/probes.ts'
import { readAnswers } from '../../../cli/import/answers.ts'
import { withSupportedCitations } from '../../../cli/import/citations.ts'
import { importNotesOf } from '../../../src/results/imported.ts'
import { scratchFile } from '../../support/scratch.ts'

const [BOAT, PET, TOWN, SONG] = ['Which boat?', 'Which pet?', 'Which town?', 'Which song?']

// Both conversations ask about a town, and the second asks twice about a song.
const CASES = Object.entries({
  'chat-26': [
    [BOAT, 'Kayak'],
    [TOWN, 'Porto'],
  ],
  'chat-30': [
    [PET, 'Cat'],
    [TOWN, 'Oslo'],
    [SONG, 'Rain'],
    [SONG, 'Rain'],
  ],
}).flatMap(([scenario, questions]) =>
  questions.map(([text, gold], index) => ({
    id: `${scenario}/q${index}`,
    scenario: { id: scenario },
    question: { id: `q${index}`, text, gold },
  })),
)

const fileOf = (content, name = 'results.json') =>
  scratchFile(
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    name,
  )

async function read(content, options = {}, name = undefined) {
  const { files, answers, ...rest } = await readAnswers([fileOf(content, name)], {}, CASES, options)
  const byId = Object.fromEntries([...answers].map(([id, { answer }]) => [id, answer]))
  return { field: files[0].answerField, answers: byId, ...rest }
}

/** A row for each case, which answers with the case's id, by conversation. */
const rowsBy = (rowOf) =>
  ['chat-26', 'chat-30'].map((name) =>
    CASES.filter(({ scenario }) => scenario.id === name).map(({ id, question }, index) =>
      rowOf({ question: question.text, gold: question.gold, said: id, name, index }),
    ),
  )
const plain = rowsBy(({ question, said }) => ({ question, response: said }))
const named = rowsBy(({ question, gold, said, name }) => ({
  conversation_id: name,
  question,
  expected_answer: gold,
  ai_response: said,
}))
const EVERY_ANSWER = Object.fromEntries(CASES.map(({ id }) => [id, id]))

test.each([
  [
    'numbered, with the gold as "answer"',
    'response',
    { ...rowsBy(({ question, gold, said }) => ({ question, answer: gold, response: said })) },
  ],
  [
    'under foreign names, with the prediction as "answer"',
    'answer',
    {
      results: (([a, b]) => ({ sailors: a, singers: b }))(
        rowsBy(({ question, gold, said }) => ({ question, answer: said, golden_answer: gold })),
      ),
    },
  ],
  [
    'with foreign ids',
    'answer',
    {
      total: 6,
      results: rowsBy(({ question, gold, said, name, index }) => ({
        query_id: `${name}_q${index + 5}`,
        query: question,
        answer: said,
        gold_answers: [gold],
      })).flat(),
    },
  ],
  [
    'listed twice',
    'ai_response',
    {
      by_type: {
        even: named.flat().filter((_, index) => index % 2 === 0),
        odd: named.flat().filter((_, index) => index % 2),
      },
      all: named.flat(),
    },
  ],
  [
    'inside a copy of the data, with hints',
    'gpt-4_prediction',
    rowsBy(({ question, gold, said }) => ({
      question: `${question} Be brief.`,
      answer: gold,
      'gpt-4_prediction': said,
    })).map((qa, index) => ({
      sample_id: ['chat-26', 'chat-30'][index],
      turns: [{ query: 'a photo' }],
      qa,
    })),
  ],
  [
    'with the answer in an object',
    'top_10.generated_answer',
    rowsBy(({ question, said }) => ({ question, top_10: { generated_answer: said } })),
  ],
])('finds rows %s', async (_, field, content) => {
  expect(await read(content)).toMatchObject({ field, answers: EVERY_ANSWER, unknown: [] })
})

test.each([0, 1])('conversations may be numbered from %i', async (first) => {
  const town = (response) => [{ question: TOWN, response }]
  const { answers } = await read({ [`user_${first + 1}`]: town('b'), [`user_${first}`]: town('a') })
  expect(answers).toEqual({ 'chat-26/q1': 'a', 'chat-30/q1': 'b' })
})

test('a copy of one asking does not answer the other', async () => {
  const row = { question: SONG, response: 'Rain' }
  expect((await read({ all: [row], byType: [row] })).answers).toEqual({ 'chat-30/q2': 'Rain' })
  expect(Object.keys((await read([row, row])).answers)).toHaveLength(2)
})

test('a question is not looked for in another conversation', async () => {
  const result = await read({ 'chat-26': [{ question: PET, response: 'Cat' }] })
  expect([result.answers, result.unknown]).toEqual([{}, [PET]])
})

test.each([
  ['results.json.gz', gzipSync(JSON.stringify(plain)), EVERY_ANSWER],
  [
    'results.csv.gz',
    gzipSync('Answers, March\n\nid;answer\nchat-26/q0;Kayak\n'),
    { 'chat-26/q0': 'Kayak' },
  ],
  ['results', '[Draft] answers\nid,answer\nchat-26/q0,Kayak\n', { 'chat-26/q0': 'Kayak' }],
])('reads %s', async (name, content, answers) => {
  expect((await read(content, {}, name)).answers).toEqual(answers)
})

const MINE = [{ question: BOAT, answer: 'Kayak', mine: 'Canoe' }]

test.each([
  [MINE, /"answer" seems to be the gold.*mine.*--answer-field/],
  [[{ question: BOAT, answer: 'Raft', output: 'Canoe' }], /answer or output.*--answer-field/],
  [
    [{ question: BOAT, gold: 'Kayak', answer: 'Raft', response: 'WRONG' }],
    /answer or response.*--answer-field/,
  ],
  [[{ question: TOWN, response: 'Oslo' }], /"Which town\?" fits several questions/],
  [
    [{ id: 'chat-26/q0', question: 'Whose dog?', answer: 'Mine' }],
    /Check how the ids are numbered/,
  ],
  [
    [{ id: 'chat-26/q0', answer: 'Raft' }, { answer: 'Canoe' }],
    /row 2 has neither an id nor a question/,
  ],
  [
    { a: [{ question: BOAT, response: 'Raft' }], b: [{ question: BOAT, response: 'Canoe' }] },
    /b\[0\] gives chat-26\/q0 another answer/,
  ],
  [gzipSync('[]').subarray(0, 12), /cannot be unpacked/],
])('refuses an unclear file (%#)', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})

test('--answer-field settles which field is meant', async () => {
  expect((await read(MINE, { answerField: 'mine' })).answers).toEqual({ 'chat-26/q0': 'Canoe' })
})

test('reasoning is not the answer, and reasoning alone is none', async () => {
  const { answers, unfinished } = await read([
    { question: BOAT, response: '<thinking>A kayak?</thinking>\n\nRaft' },
    { question: PET, response: '<think>It could be a cat' },
  ])
  expect([answers, [...unfinished]]).toEqual([{ 'chat-26/q0': 'Raft' }, ['chat-30/q0']])
})

test('probes come in the same shapes, with one kind for the file', async () => {
  const path = fileOf({ 0: plain[0], 1: plain[1], again: [plain[0][0]] })
  const subject = { benchmark: {}, cases: CASES, model: CASES[0].question }
  const { probes, foreign } = await readProbes(path, subject, { kind: 'vague' })
  expect(foreign).toBe(0)
  expect(probes.map(({ kind, answer, question }) => [kind, answer, question.gold])).toEqual(
    CASES.map(({ id, question }) => ['vague', id, question.gold]),
  )
  await expect(readProbes(path, subject, {})).rejects.toThrow('--kind')
})

test('an imported memory keeps only the sources that its text supports', async () => {
  const sessions = () => [
    { id: 's1', turns: [{ id: 't1', role: 'user', text: 'I bought a teal kayak.' }] },
    { id: 's2', turns: [{ id: 't2', role: 'user', text: 'My cat sleeps all day.' }] },
  ]
  const memories = [{ text: 'Owns a teal kayak', turnIds: ['t1', 't2', 't9'], sessionId: 's2' }]
  const checked = await withSupportedCitations(new Map([['a', { memories }]]), [
    { id: 'a', scenario: { sessions } },
  ])
  expect(checked.get('a').memories).toEqual([{ text: 'Owns a teal kayak', turnIds: ['t1'] }])
})

test('an import of the first release keeps its notes', () => {
  const notes = ['A sample.', 'Import: old.']
  const old = { fingerprint: { answerer: 'imported' }, notes }
  expect(importNotesOf(old)).toEqual(notes)
  expect(importNotesOf({ ...old, reused: { run: 'zep' } }).join()).toContain('the run zep')
  expect(importNotesOf({ fingerprint: { answerer: 'gpt' }, notes })).toEqual([])
})

test("a `query` among the file's settings does not hide its rows", async () => {
  const file = { query: 'default', results: [{ question: BOAT, prediction: 'Raft' }] }
  expect((await read(file)).answers).toEqual({ 'chat-26/q0': 'Raft' })
})
