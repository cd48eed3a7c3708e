import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import beam from '../../../../benches/beam/benchmark.ts'
import {
  fileWith,
  folderWith,
  loadData,
  questionsOf,
  samplePath,
} from '../../../support/bench-parts.ts'

const QUESTIONS = 'probing_questions/probing_questions.json'
const read = (...parts) => JSON.parse(readFileSync(samplePath('beam', ...parts), 'utf8'))
const flatten = (chat) => chat.map((batch) => batch.turns.flat())
// The sample's chats as pyarrow writes them, in the two schemas of the Hugging Face files.
const parquet = (name) => join(import.meta.dirname, '..', '..', '..', 'fixtures', 'beam', name)

function chatFiles(folder, id = '1', chat = read(id, 'chat.json')) {
  return { [`${folder}/chat.json`]: chat, [`${folder}/${QUESTIONS}`]: read(id, QUESTIONS) }
}

function row(id) {
  const probing_questions = JSON.stringify(read(id, QUESTIONS))
  return JSON.stringify({
    conversation_id: id,
    chat: flatten(read(id, 'chat.json')),
    probing_questions,
  })
}

async function contentOf(context) {
  const { hash, scenarios } = await loadData(beam, context)
  const histories = await Promise.all(scenarios.map((scenario) => scenario.sessions()))
  return { hash, histories, steps: scenarios.map((scenario) => scenario.steps) }
}

const idsOf = ({ scenarios }) => scenarios.map((scenario) => scenario.id)

test('the sample covers every ability, and cites messages of its dated sessions', async () => {
  const dataset = await loadData(beam)
  const questions = questionsOf(dataset)
  const sessions = await dataset.scenarios[0].sessions()
  expect([...new Set(questions.map((question) => question.category))]).toEqual(beam.categories)
  expect(questions.every((question) => question.gold && question.rubric.length > 0)).toBe(true)
  expect(sessions.map((session) => session.time.slice(0, 10))).toEqual([
    '2024-03-04',
    '2024-04-15',
    '2024-06-24',
  ])
  expect(questions[0]).toMatchObject({ id: 'abstention-1', unanswerable: true })
  expect(questions[5].evidence).toEqual({ turnIds: ['s1:2', 's2:12'], sessionIds: ['s1', 's2'] })
  expect(sessions[1].turns.find((turn) => turn.id === 's2:12').text).toContain('850 euros')
})

describe('every format gives the same data', () => {
  const chatsAs = (convert) =>
    folderWith({
      ...chatFiles('1', '1', convert(read('1', 'chat.json'))),
      ...chatFiles('2', '2', convert(read('2', 'chat.json'))),
    })
  test.each([
    ['Parquet', () => parquet('batches.parquet')],
    ['Parquet with plans', () => parquet('plans.parquet')],
    ['rows as JSON Lines', () => fileWith('rows.json', `${row('2')}\r\n\r\n${row('1')}`)],
    ['chats without the turn level', () => chatsAs(flatten)],
    [
      'plans in one object',
      () => chatsAs(([a, b, c]) => [{ 'plan-1': [a], 'plan-10': [c], 'plan-2': [b] }]),
    ],
  ])('%s', async (_name, path) => {
    expect(await contentOf({ path: path() })).toEqual(await contentOf())
  })
})

test('one file of a chat names that chat', async () => {
  expect(idsOf(await loadData(beam, { path: samplePath('beam', '2', 'chat.json') }))).toEqual([
    'chat-2',
  ])
  expect(idsOf(await loadData(beam, { path: samplePath('beam', '1', QUESTIONS) }))).toEqual([
    'chat-1',
  ])
})

test('shortened chats are used on request, and change the hash and the notes', async () => {
  const full = await loadData(beam)
  const shortened = await loadData(beam, { options: { chats: 'shortened' } })
  const lastTurns = async ({ scenarios }) => (await scenarios[1].sessions()).at(-1).turns.length
  expect([await lastTurns(full), await lastTurns(shortened)]).toEqual([8, 6])
  expect(shortened.hash).not.toBe(full.hash)
  expect(full.notes).toEqual(['Chats are ingested in full.'])
  expect(shortened.notes).toEqual(['1 of 2 chats are shortened, as in the paper.'])
})

describe('tiers', () => {
  const project = () =>
    folderWith({
      ...chatFiles('datasets/BEAM/chats/100K/10'),
      ...chatFiles('datasets/BEAM/chats/100K/2'),
      ...chatFiles('datasets/BEAM/chats/100K/9'),
      'datasets/beam_1m.json': `${row('1')}\n${row('2')}`,
    })

  test('combine, come from copies in datasets/, and say when one is partial', async () => {
    const dataset = await loadData(beam, { split: '1m, 100K', root: project() })
    expect(idsOf(dataset)).toEqual(['100K-2', '100K-9', '100K-10', '1M-1', '1M-2'])
    expect(questionsOf(dataset).at(-1).tags).toEqual(['1m', 'medium'])
    expect(dataset.notes).toContain('The local copy of 100K has 3 chats, not 20.')
  })

  test('are cut to the first chats of each', async () => {
    const context = { split: '100K,1M', root: project(), options: { chatsPerTier: 1 } }
    expect(idsOf(await loadData(beam, context))).toEqual(['100K-2', '1M-1'])
  })

  test('need the upstream cut of a chat that the paper shortened', async () => {
    const context = { split: '100K', root: project(), options: { chats: 'shortened' } }
    await expect(loadData(beam, context)).rejects.toThrow(
      /100K\/10\/chat_trunecated.json is not on disk/,
    )
  })

  test('do not combine with the sample', async () => {
    await expect(loadData(beam, { split: '100K,sample' })).rejects.toThrow(/no tier "SAMPLE"/)
  })

  test('are unavailable when neither on disk nor downloadable', async () => {
    await expect(loadData(beam, { split: '10M', root: project() })).rejects.toMatchObject({
      unavailable: true,
    })
  })
})

test('a batch without a date stays undated, and stray citations are ignored', async () => {
  const chat = read('1', 'chat.json')
  chat[0].turns[0][0].time_anchor = null
  const question = { question: 'Why?', rubric: ['Because'], source_chat_ids: [[2, '--'], '4', 999] }
  const path = folderWith({
    '1/chat.json': chat,
    [`1/${QUESTIONS}`]: { summarization: [question] },
  })
  const dataset = await loadData(beam, { path })
  expect((await dataset.scenarios[0].sessions())[0].time).toBeUndefined()
  expect(questionsOf(dataset)[0]).toMatchObject({
    gold: null,
    evidence: { turnIds: ['s1:2', 's1:4'] },
  })
})

describe('refuses', () => {
  const badDate = read('1', 'chat.json')
  badDate[1].turns[0][0].time_anchor = '03/04/24'
  const bytes = readFileSync(parquet('batches.parquet'))
  const badLiteral = { conversation_id: '1', chat: [], probing_questions: "{'abstention': [" }
  test.each([
    [
      'an unclear date',
      chatFiles('1', '1', badDate),
      /item 2.*turns\[0\]\[0\].time_anchor.*03\/04\/24/,
    ],
    [
      'questions without a chat',
      { [`1/${QUESTIONS}`]: read('1', QUESTIONS) },
      /chat.json does not exist/,
    ],
    ['an unknown ability', { ...chatFiles('1'), [`1/${QUESTIONS}`]: { recall: [] } }, /recall/],
    [
      'one chat twice',
      { ...chatFiles('a/1M/1'), ...chatFiles('b/1M/1') },
      /1M-1 is in .* and again in/,
    ],
    ['a folder without chats', { 'notes.txt': 'Nothing' }, /holds no BEAM chats/],
    ['cut Parquet', { 'a.parquet': bytes.subarray(0, 5000) }, /cannot be read as BEAM's Parquet/],
    [
      'a Git LFS pointer',
      { 'a.parquet': 'version https://git-lfs.github.com/spec/v1' },
      /LFS pointer/,
    ],
    ['a broken literal', { 'beam_1m.json': badLiteral }, /probing_questions: Not a Python literal/],
  ])('%s', async (_name, files, message) => {
    await expect(loadData(beam, { path: folderWith(files) })).rejects.toThrow(message)
  })
})

describe('a tier named beside a path', () => {
  const tiers = () =>
    folderWith({ ...chatFiles('100K/1'), ...chatFiles('1M/1'), ...chatFiles('10M/1') })
  const idsAt = async (path, splitBesidePath) =>
    idsOf(await loadData(beam, { path, splitBesidePath }))

  test("selects among a folder's tiers", async () => {
    expect(await idsAt(tiers(), '100k')).toEqual(['100K-1'])
    expect(await idsAt(tiers(), '1M,100K')).toEqual(['100K-1', '1M-1'])
    expect(await idsAt(tiers())).toEqual(['100K-1', '1M-1', '10M-1'])
  })

  test("leaves other tiers' files unread", async () => {
    const path = folderWith({ 'beam_100k.json': row('1'), 'beam_10m.json': 'cut sho' })
    expect(await idsAt(path, '100K')).toEqual(['100K-1'])
  })

  test('is refused if the folder has other tiers only', async () => {
    await expect(idsAt(tiers(), '500K')).rejects.toThrow('has no chats of the tier 500K')
  })

  test('gives way to a file, and to a folder without tiers', async () => {
    expect(await idsAt(fileWith('beam_1m.json', row('1')), '100K')).toEqual(['1M-1'])
    expect(await idsAt(samplePath('beam'), '100K')).toEqual(['chat-1', 'chat-2'])
  })
})
