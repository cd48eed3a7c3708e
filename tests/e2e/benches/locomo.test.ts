import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import locomo from '../../../benches/locomo/benchmark.ts'
import { readPrompts } from '../../../index.ts'
import { judgeOf } from '../../../src/benchmark/prompts.ts'
import { locomoFile } from '../../support/fixtures.ts'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'
import { serve } from '../../support/server.ts'

test('with nothing set up, runs the sample, says what stood in, and writes a run folder', async () => {
  const project = createProject({ options: {} })
  const { code, output } = await project.vitest(['benches/locomo'])

  expect(code, output).toBe(0)
  expect(output).toMatch(/temporal +16 /)
  expect(output).toContain('No gate')
  const { folder, summary, records, manifest, read } = project.lastRun()
  expect(summary).toMatchObject({
    formatVersion: 1,
    benchmark: 'locomo',
    split: 'sample',
    adapter: 'bm25',
    judge: 'lexical',
    complete: true,
    counts: { planned: 56, scored: 56, errors: 0 },
    fallbacks: ['adapter', 'split', 'answerer', 'judge'],
  })
  expect(records.map((record) => record.id)).toEqual(manifest.cases)
  for (const text of [output, read('report.md'), read('report.html')]) {
    expect(text).toContain('bundled sample')
    expect(text).toContain('lexical judge')
  }
  expect(existsSync(join(folder, 'reserve.tmp'))).toBe(false)
})

test('downloads come from a mirror, and a wrong file is never run', async () => {
  const { url } = await serve((_request, response) => response.end(locomoFile()))
  const project = createProject()
  const { code, output } = await project.vitest(['benches/locomo'], {
    MEMTRIAL_OFFLINE: '',
    MEMTRIAL_MIRROR: url,
    MEMTRIAL_SPLIT: 'locomo10',
  })
  expect(code).toBe(2)
  expect(output).toContain('locomo10.json')
  expect(project.runs()).toEqual([])
})

test.each([
  ['missing', undefined, /data\.json, which does not exist\. Correct the path/],
  ['truncated', locomoFile().slice(0, 2000), /data\.json.*line \d+/],
  [
    'wrong-shaped',
    locomoFile().replace('"dia_id": "D2:1",', ''),
    /data\.json, line 2 \(item 1\): conversation\.session_2\[0\]\.dia_id is missing\. Correct it/,
  ],
])('a %s data file gives one message and no stack', async (_, content, message) => {
  const project = createProject({ files: content ? { 'data.json': content } : {} })
  const { code, output } = await project.vitest(['benches/locomo'], {
    MEMTRIAL_DATASET: 'data.json',
  })
  expect(code).toBe(2)
  expect(output.trim().split('\n')).toEqual([expect.stringMatching(message)])
})

test('the reference points bracket a search, and several adapters make a leaderboard', async () => {
  const model = await startModel()
  const project = createProject({
    env: model.env,
    files: { 'data.json': locomoFile(1).replace(/"session_2": \[/, `$& ${filler(120)},`) },
  })
  const { code, output } = await project.vitest(['benches/locomo'], {
    MEMTRIAL_ADAPTER: 'no-memory,oracle,full-context',
    MEMTRIAL_DATASET: 'data.json',
    MEMTRIAL_TOP_K: '1',
    MEMTRIAL_CONCURRENCY: '2',
    VITEST_MAX_WORKERS: '4',
  })

  expect(code, output).toBe(0)
  expect(output).toContain('Leaderboard:')
  const [none, oracle, full] = project.runs()
  expect(none.summary.metrics.evidenceRecall.value).toBe(0)
  expect(oracle.records[3].memories.map(({ turnIds }) => turnIds)).toEqual([['D1:4']])
  expect(full.summary.metrics.evidenceRecall.value).toBe(1)
  expect(full.records[0]).toMatchObject({ memories: null, memoryCount: 130 })
  const [asked] = readPrompts(full.folder, 'c0/q000')
  expect(model.calls.map(({ prompt }) => prompt)).toContain(asked.messages[0].content)
  expect(asked.messages[0].content).toContain('130. [9 June 2023 00:05] Ben: The mirror0')
  expect(model.mostInFlight).toBeLessThanOrEqual(2)
})

test('the published judge is read from its file as text', async () => {
  const project = createProject({
    files: {
      'judge.py': 'ACCURACY_PROMPT = """\nIs {generated_answer} {gold_answer}? ({question})\n"""\n',
    },
  })
  const files = { get: async () => project.path('judge.py') }
  const { grade } = await locomo.protocol({ judge: 'published', options: {}, files })
  const prompts = []
  const judgeSaying = (reply) =>
    judgeOf(async ({ messages, read }) => {
      prompts.push(messages[0].content)
      return read(reply)
    })
  const attempt = { question: { text: 'Who?', gold: '$& {question}', data: {} }, answer: 'Ana' }

  expect(await grade({ ...attempt, judge: judgeSaying('{"label": "CORRECT"}') })).toMatchObject({
    correct: true,
  })
  expect(prompts).toEqual(['\nIs Ana $& {question}? (Who?)\n'])
  await expect(
    grade({ ...attempt, judge: judgeSaying('{"label": "INCORRECT"}') }),
  ).rejects.toThrow()
})

function filler(count) {
  const turn = (index) => JSON.stringify({ speaker: 'Ana', dia_id: `F${index}`, text: 'Hello.' })
  return Array.from({ length: count }, (_, index) => turn(index)).join(',')
}
