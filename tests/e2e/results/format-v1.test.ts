import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readPrompts, readRecords, readRun } from '../../../index.ts'
import { resolveSettings } from '../../../src/config/settings.ts'
import { createGateway } from '../../../src/model/gateway.ts'
import { createModel } from '../../../src/model/model.ts'
import { createProject } from '../../support/project.ts'

// Written by release 0.1.0 with a scripted model. Users keep such files, so these never change.
function projectWithFixtures() {
  const project = createProject({
    options: { adapter: 'bm25', dataset: 'data.json', topK: 3, judge: 'lexical' },
  })
  cpSync(join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1'), project.root, {
    recursive: true,
  })
  return project
}

test('a run folder opens whole', () => {
  const folder = projectWithFixtures().path('run')
  expect(readRun(folder).summary.metrics.accuracy).toMatchObject({ value: 0.7, n: 10 })
  expect([...readRecords(folder)].at(-1)).toMatchObject({
    id: 'c0/q009',
    answer: 'shelf 6',
    correct: false,
    memories: [{ turnIds: ['D2:5'] }],
  })
  const [answering, judging] = readPrompts(folder, 'c0/q009')
  expect(answering.messages[0].content).toContain('The mirror0 is on shelf 9.')
  expect(judging.reply).toContain('WRONG')
})

test('it can be judged again, searched again, compared and made a baseline', async () => {
  const project = projectWithFixtures()
  await project.vitest(['benches/locomo'], { MEMTRIAL_REPLAY: 'run', MEMTRIAL_FROM: 'judge' })
  expect(project.lastRun().summary.metrics.accuracy.value).toBe(0.7)
  await project.vitest(['benches/locomo'], { MEMTRIAL_STORES: 'run' })
  expect(project.lastRun().summary.metrics.evidenceRecall.value).toBe(1)

  const { stdout } = await project.cli(['compare', 'run', project.lastRun().folder, '--json'])
  expect(JSON.parse(stdout).pairs[0].difference).toBeCloseTo(0.3)
  expect((await project.cli(['baseline', 'run'])).code).toBe(0)
})

test('a baseline file still gates, but not on verdicts of the older lexical judge', async () => {
  const project = projectWithFixtures()
  const refused = await project.vitest(['benches/locomo'], { MEMTRIAL_BASELINE: 'baseline.json' })
  expect(refused.code).toBe(2)
  expect(refused.output).toMatch(/lexical\s+judge/)

  const { code, output } = await project.vitest(['benches/locomo'], {
    MEMTRIAL_BASELINE: 'baseline.json',
    MEMTRIAL_BASELINE_METRIC: 'f1',
  })
  expect(code, output).toBe(0)
  expect(project.lastRun().summary.gate.baseline).toMatchObject({ n: 10, difference: 0 })
})

test('a cached reply is still found', async () => {
  const { root } = projectWithFixtures()
  const settings = resolveSettings({ root, options: { cache: 'cache' }, env: {} })
  // With the run stopped, no call can be made.
  const context = createGateway(settings, { info() {}, once() {}, debug() {} })
  context.stop.request('The reply was not in the cache.')
  const endpoint = { role: 'answer', model: 'm', baseUrl: 'http://127.0.0.1:9/v1', params: {} }
  const request = { messages: [{ role: 'user', content: 'Hello' }], read: (reply) => reply }
  expect(await createModel(endpoint, context).ask(request)).toBe('Cached.')
})
