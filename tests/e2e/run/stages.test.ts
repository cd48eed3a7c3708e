import { readdirSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

test('search is gated with no model call, then replayed with no backend', async () => {
  const model = await startModel()
  const project = createSpyProject({ model, env: { MEMTRIAL_CACHE_MODE: 'off' } })
  const searched = await project.run({
    MEMTRIAL_UNTIL: 'search',
    MEMTRIAL_THRESHOLDS: 'evidenceRecall=1',
  })
  expect(searched.code, searched.output).toBe(0)
  expect(model.calls).toEqual([])
  expect(project.lastRun().summary.metrics.accuracy.value).toBe(null)

  rmSync(project.path('spy.js'))
  expect(
    (await project.run({ MEMTRIAL_REPLAY: project.lastRun().folder, MEMTRIAL_UNTIL: 'answer' }))
      .code,
  ).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 20, judge: 0 })

  expect(
    (await project.run({ MEMTRIAL_REPLAY: project.lastRun().folder, MEMTRIAL_FROM: 'judge' })).code,
  ).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 20 })
  expect(project.lastRun().summary).toMatchObject({
    adapter: 'spy',
    answerer: 'answer-model',
    metrics: { accuracy: { value: 1 }, evidenceRecall: { value: 1 }, f1: { n: 20 } },
  })
})

test('stores are ingested once, searched by later runs, and deleted only by clear --yes', async () => {
  const project = createSpyProject()
  expect((await project.run({ MEMTRIAL_UNTIL: 'ingest' })).code).toBe(0)
  const { folder } = project.lastRun()
  expect(project.takeCalls().map(({ method }) => method)).not.toContain('search')

  expect((await project.run({ MEMTRIAL_STORES: folder, MEMTRIAL_TOP_K: '1' })).code).toBe(0)
  expect(new Set(project.takeCalls().map(({ method }) => method))).toEqual(new Set(['search']))
  expect(project.lastRun().summary.metrics.evidenceRecall.value).toBe(1)
  expect((await project.cli(['clear', project.lastRun().folder, '--yes'])).stdout).toContain(
    'left nothing',
  )

  expect((await project.cli(['clear', folder])).stdout).toContain('left 2 stores')
  expect(readdirSync(project.path('.backend'))).toHaveLength(3)
  expect((await project.cli(['clear', folder, '--yes'])).code).toBe(0)
  expect(readdirSync(project.path('.backend'))).toEqual(['log'])

  const { code, output } = await project.run({ MEMTRIAL_STORES: folder })
  expect(output).toContain('kept no store for c0')
  expect(code).toBe(2)
})

test('an embedded adapter keeps its stores in the run folder, and its size is recorded', async () => {
  const project = createProject()
  await project.vitest(['benches/locomo'], { MEMTRIAL_STORES: 'keep' })
  const kept = project.lastRun()
  expect(kept.lines('stores.jsonl').at(-1)).toMatchObject({
    sessions: 8,
    sizeBefore: 0,
    sizeAfter: 64,
  })
  await project.vitest(['benches/locomo'], { MEMTRIAL_STORES: kept.folder })
  expect(project.runs()).toHaveLength(2)
  expect(outcomeOf(project.lastRun())).toEqual(outcomeOf(kept))
})

test('scenarios stream through the backend within its limits, and a store is waited for', async () => {
  const spy = `globalThis.busy = (globalThis.busy ?? 0) + 1
    await new Promise((resolve) => setTimeout(resolve, 2))
    if (globalThis.busy-- > 3) throw new TypeError('Too many calls at once')
    if (method === 'ready' && !(scope.polled = (scope.polled ?? -1) + 1)) return false
    if (method === 'search' && !scope.polled) return []`
  const project = createSpyProject({
    conversations: 6,
    env: { SPY: spy, SPY_TRAITS: '{"concurrency": 3}', MEMTRIAL_RESIDENT_SCENARIOS: '2' },
  })
  const { code, output } = await project.run()
  expect(code, output).toBe(0)
  expect(project.lastRun().summary.metrics.evidenceRecall.value).toBe(1)
  const resident = new Set()
  const sizes = project.takeCalls().map(({ method, scope }) => {
    resident[method === 'clear' ? 'delete' : 'add'](scope)
    return resident.size
  })
  expect(Math.max(...sizes)).toBe(2)
})

test('repeated judging asks once per vote and reports the spread', async () => {
  const asked = new Map()
  const judge = ({ prompt }) =>
    verdict(asked.set(prompt, (asked.get(prompt) ?? 0) + 1).get(prompt) !== 2)
  const model = await startModel({ judge })
  const project = createSpyProject({ model, conversations: 1 })
  await project.run({ MEMTRIAL_JUDGE_VOTES: '3' })
  expect(model.takeCounts()).toEqual({ answer: 10, judge: 30 })
  const { summary, records } = project.lastRun()
  expect(summary.votes.disagreement).toBe(1)
  expect(summary.metrics.accuracy.value).toBeCloseTo(2 / 3)
  expect(records[0].correct).toBe(true)

  expect(JSON.parse((await project.cli(['cache', '--prune', '1', '--json'])).stdout)).toMatchObject(
    { replies: 40, pruned: 0 },
  )
  expect(JSON.parse((await project.cli(['cache', '--prune', '0', '--json'])).stdout)).toMatchObject(
    { replies: 0, pruned: 40 },
  )
})

test('plan prices what it can and calls nothing', async () => {
  const model = await startModel()
  const project = createSpyProject({
    model,
    options: { prices: { 'answer-model': { input: 0, output: 1000 } } },
  })
  const { stdout } = await project.cli(['plan', 'locomo', '--json'])
  const [{ stages, costUsd }] = JSON.parse(stdout).runs
  expect(stages.map(({ stage, calls, costUsd }) => [stage, calls, costUsd])).toEqual([
    ['ingest', 4, null],
    ['search', 20, null],
    ['answer', 20, 1.2],
    ['judge', 20, null],
  ])
  expect(costUsd).toBe(null)
  expect([...model.calls, ...project.takeCalls()]).toEqual([])
})

test('a large paid ingestion needs a go-ahead', async () => {
  const project = createSpyProject({ env: { SPY_TRAITS: '{"paidIngest": true}' } })
  project.write('data.json', project.read('data.json').replace('shelf 0.', 'word '.repeat(900_000)))
  const { code, output } = await project.run()
  expect(output).toContain('MEMTRIAL_ALLOW_PAID_INGEST=1')
  expect(code).toBe(2)
  expect(project.takeCalls()).toEqual([])
})
