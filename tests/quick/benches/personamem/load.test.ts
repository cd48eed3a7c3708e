import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'csv-stringify/sync'
import { expect, test } from 'vitest'
import benchmark from '../../../../benches/personamem/benchmark.ts'
import { readCsv } from '../../../../src/data/csv.ts'
import { createFileSource } from '../../../../src/data/files.ts'
import { contentsOf, loadPath, questionsOf, samplePath, scratch } from '../../../support/scratch.ts'
import { serve } from '../../../support/server.ts'

const SAMPLE = samplePath('personamem')
const CSV = 'benchmark/text/benchmark.csv'
const rows = await readCsv(join(SAMPLE, CSV))

function copyWith(changedRows, format = {}) {
  const { root, write } = scratch()
  cpSync(SAMPLE, root, { recursive: true })
  return write(CSV, stringify(changedRows, { header: true, ...format }))
}

const turnsOf = async (scenario) => (await scenario.sessions()).flatMap(({ turns }) => turns)

test('the sample covers every type, with one scenario a persona and rows by their number', async () => {
  const dataset = await loadPath(benchmark, SAMPLE)
  const questions = questionsOf(dataset)
  expect(new Set(questions.map(({ category }) => category))).toEqual(new Set(benchmark.categories))
  expect(dataset.scenarios.map(({ id }) => id)).toEqual(['persona-12', 'persona-11'])
  expect(questions.slice(0, 2).map(({ id }) => id)).toEqual(['0', '2'])
  expect(questions[0]).toMatchObject({
    text: 'What should I order at the new café?',
    gold: '(b) Ask for a pot of their green tea, perhaps a sencha.',
    tags: ['updated'],
    evidence: { turnIds: ['m1', 'm2'] },
  })
  expect(dataset.notes).toEqual([])
})

test('the persona stays out of the history unless asked for, and cuts come before the drop', async () => {
  const [dropped] = (await loadPath(benchmark, SAMPLE)).scenarios
  expect((await dropped.sessions()).map(({ turns }) => turns.length)).toEqual([19, 10])
  expect(JSON.stringify(await turnsOf(dropped))).not.toContain('electrician')

  const kept = await loadPath(benchmark, SAMPLE, { systemMessage: 'keep' })
  expect((await turnsOf(kept.scenarios[0]))[0].text).toContain('electrician')
  expect(kept.notes).toEqual([expect.stringContaining('whole persona')])
})

test('a message without content is skipped and counted', async () => {
  const history = { chat_history: [{ role: 'assistant' }, { role: 'user', content: 'Hi.' }] }
  const { root } = scratch({
    'rows.csv': stringify(
      [{ ...rows[0], chat_history_32k_link: 'h.json', user_query: '{plain} text' }],
      { header: true },
    ),
    'h.json': JSON.stringify(history),
  })
  const dataset = await loadPath(benchmark, root)
  expect(await turnsOf(dataset.scenarios[0])).toEqual([{ id: 'm1', role: 'user', text: 'Hi.' }])
  expect(questionsOf(dataset)[0].text).toBe('{plain} text')
  expect(dataset.notes).toEqual([
    'Questions whose evidence was not found in the history: 1.',
    'Messages without text, left out: 1.',
  ])
})

test('a file saved again by a spreadsheet is the same data', async () => {
  const saved = rows.map((row) => ({
    ...row,
    updated: row.updated.toUpperCase(),
    persona_id: `${row.persona_id}.0`,
  }))
  const columns = Object.keys(rows[0]).map((key) => ({ key, header: key.toUpperCase() }))
  const path = copyWith(saved, { columns, delimiter: ';', bom: true, record_delimiter: 'windows' })
  expect(await contentsOf(await loadPath(benchmark, path))).toEqual(
    await contentsOf(await loadPath(benchmark, SAMPLE)),
  )
})

test.each([
  [{ chat_history_32k_link: '../../outside.json', persona_id: '1' }, 'leads out of'],
  [{ chat_history_32k_link: 'data/none.json', persona_id: '1' }, /none\.json does not exist/],
  [{ chat_history_32k_link: 'other.json' }, 'links to another history'],
  [
    { incorrect_answers: '["a", "b' },
    'data row 2: incorrect_answers: expected JSON or a Python literal',
  ],
  [{ user_query: "{'role': 'user', 'content': 'cut" }, 'data row 2: user_query'],
  [{ correct_answer: '' }, 'correct_answer: expected some text'],
])('%j is refused', async (cells, message) => {
  await expect(loadPath(benchmark, copyWith([rows[0], { ...rows[0], ...cells }]))).rejects.toThrow(
    message,
  )
})

test('a table without the header is refused as such', async () => {
  await expect(
    loadPath(benchmark, copyWith(rows, { header: false, columns: ['persona_id'] })),
  ).rejects.toThrow('It must have the header')
})

async function loadSplit(split, questionsPath, requests) {
  const { url } = await serve((request, response) => {
    requests.push(request.url.replace(/.*\/resolve\/\w+\//, ''))
    response.end(readFileSync(join(SAMPLE, requests.at(-1))))
  })
  const { root, cacheDir } = scratch()
  const source = createFileSource({ root, cacheDir, mirror: url, log() {} })
  const files = { ...source, get: async () => questionsPath }
  return benchmark.load({ split, options: benchmark.options.parse({}), files, root, cacheDir })
}

test('a split downloads the linked histories of its size, and no others', async () => {
  const requests = []
  const dataset = await loadSplit('128k', join(SAMPLE, CSV), requests)
  expect(requests.sort()).toEqual(
    [...new Set(rows.map((row) => row.chat_history_128k_link))].sort(),
  )
  expect(dataset.hash).toBe((await loadPath(benchmark, SAMPLE, { size: '128k' })).hash)
  expect(dataset.hash).not.toBe((await loadPath(benchmark, SAMPLE)).hash)
})

test("a split's link cannot lead out of its folder in the cache", async () => {
  const requests = []
  const path = copyWith([{ ...rows[0], chat_history_32k_link: '../other/x.json' }])
  await expect(loadSplit('32k', path, requests)).rejects.toThrow('leads out of')
  expect(requests).toEqual([])
})
