import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf, positionIn } from '../../support/fixtures.ts'
import { answerByHash, hashOf, startModel, verdict } from '../../support/model-server.ts'

const judge = ({ prompt }) => verdict(hashOf(prompt) % 3 > 0)
const NO_CACHE = { MEMTRIAL_CACHE_MODE: 'off', MEMTRIAL_CONCURRENCY: '4' }
const total = ({ answer, judge }) => answer + judge

async function undisturbed(model) {
  const project = createSpyProject({ model, conversations: 4 })
  await project.run()
  model.takeCounts()
  return outcomeOf(project.lastRun())
}

/** Starts a run and signals it when the model gets its nth answer call. */
function signalAt(model, project, nth, signal) {
  const running = project.start(['run', 'benches/locomo'])
  let count = 0
  model.answer = async (call) => {
    if (++count === nth) running.kill(signal)
    await sleep(100)
    return answerByHash(call)
  }
  return running.done
}

test('after kill -9 and a torn line, the same command finishes the same folder', async () => {
  const model = await startModel({ judge })
  const expected = await undisturbed(model)
  const project = createSpyProject({ model, conversations: 4, env: NO_CACHE })
  await signalAt(model, project, 20, 'SIGKILL')
  for (const name of ['records.jsonl', 'calls.jsonl'])
    appendFileSync(join(project.lastRun().folder, name), '{"id":"c0/q0')

  expect((await project.run()).code).toBe(0)
  expect(project.runs()).toHaveLength(1)
  expect(outcomeOf(project.lastRun())).toEqual(expected)
  expect(total(model.takeCounts())).toBeLessThanOrEqual(80 + 4)
  expect(readdirSync(project.path('.backend'))).toEqual(['log'])
})

test('a store that a crash left after its last search is cleared on resume', async () => {
  const project = createSpyProject({ options: { residentScenarios: 1 } })
  await project.run({ SPY: "if (method === 'clear') process.kill(process.pid, 'SIGKILL')" })
  expect(readdirSync(project.path('.backend'))).toHaveLength(2)
  expect((await project.run()).code).toBe(0)
  expect(readdirSync(project.path('.backend'))).toEqual(['log'])
})

test.skipIf(process.platform === 'win32')('Ctrl-C repeats no call', async () => {
  const model = await startModel({ judge })
  const project = createSpyProject({ model, conversations: 4, env: NO_CACHE })
  const { code, output } = await signalAt(model, project, 10, 'SIGINT')
  expect(code, output).toBe(2)
  expect(project.lastRun().summary).toMatchObject({ complete: false, counts: { errors: 0 } })

  expect((await project.run()).code).toBe(0)
  expect(project.runs()).toHaveLength(1)
  expect(model.takeCounts()).toEqual({ answer: 40, judge: 40 })
})

test('rate limits, 500s, resets and stalls change no score', async () => {
  const model = await startModel({ judge })
  const expected = await undisturbed(model)
  const faults = [
    () => ({ status: 429, headers: { 'retry-after-ms': '20' } }),
    () => ({ status: 500 }),
    ({ response }) => void response.destroy(),
    () => undefined,
  ]
  let count = 0
  const flaky = (reply) => (call) =>
    ++count % 8 === 0 ? faults[(count / 8) % 4](call) : reply(call)
  Object.assign(model, { answer: flaky(answerByHash), judge: flaky(judge) })
  const project = createSpyProject({ model, conversations: 4 })

  expect((await project.run({ MEMTRIAL_TIMEOUT_MS: '2000' })).code).toBe(0)
  expect(outcomeOf(project.lastRun())).toEqual(expected)
  expect(count).toBeGreaterThan(88)
})

test('a spent budget stops a run; a raised one resumes it, but not across a code change unasked', async () => {
  const model = await startModel()
  const prices = {
    'answer-model': { input: 0, output: 1000 },
    'judge-model': { input: 0, output: 1000 },
  }
  const project = createSpyProject({
    model,
    options: { prices },
    env: { ...NO_CACHE, MEMTRIAL_CONCURRENCY: '1' },
  })
  const stopped = await project.run({ MEMTRIAL_BUDGET: '0.2' })
  expect(stopped.code).toBe(2)
  expect(stopped.output).toMatch(/Estimate: 40 model calls[\s\S]*Raise MEMTRIAL_BUDGET/)
  expect(total(model.takeCounts()) * 0.01).toBeLessThanOrEqual(0.2)

  project.write('library.js', '// Changed.')
  const anew = await project.run({ MEMTRIAL_BUDGET: '0.2' })
  expect(anew.output).toMatch(/Starting anew: source code has changed.*MEMTRIAL_RESUME=force/)
  expect(project.runs()).toHaveLength(2)

  project.write('library.js', '// Changed again.')
  expect((await project.run({ MEMTRIAL_RESUME: 'force' })).code).toBe(0)
  expect(project.runs()).toHaveLength(2)
  expect(model.takeCounts()).toEqual({ answer: 20, judge: 20 })
  const { summary } = project.lastRun()
  // The resume also asked each model once which one it is.
  expect(summary.cost.usd).toBeCloseTo(0.42)
  expect(summary.notes.join()).toContain('Resumed by force')
})

test('a finished run is never replayed: the next searches afresh and pays only for what changed', async () => {
  const model = await startModel({ judge })
  const project = createSpyProject({ model, env: { MEMTRIAL_RUN: 'mine' } })
  await project.run()
  model.takeCounts()
  project.takeCalls()

  await project.run()
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 0 })
  expect(project.takeCalls('search')).toHaveLength(20)
  expect(project.lastRun().summary.tokens.answer).toMatchObject({ calls: 20, cachedCalls: 20 })

  await project.run({ SPY: "if (input?.text?.includes('violin1')) return [{ text: 'Changed.' }]" })
  expect(model.takeCounts()).toEqual({ answer: 1, judge: 1 })
  expect(project.runs().map(({ manifest }) => manifest.run)).toEqual(['mine', 'mine-2', 'mine-3'])
})

test('a failed add starts its scenario again in a fresh scope', async () => {
  const project = createSpyProject({
    conversations: 1,
    env: { SPY: "if (method === 'add' && count === 2) throw new Error('Lost reply')" },
  })
  expect((await project.run()).code).toBe(0)
  const adds = project.takeCalls('add')
  const [first, second, ...again] = adds.map(({ input }) => input.id)
  expect(first).not.toBe(second)
  expect(again).toEqual([first, second])
  expect(new Set(adds.map(({ scope }) => scope)).size).toBe(2)
  expect(project.lastRun().records.map(({ memories }) => memories.length)).toEqual(
    Array(10).fill(1),
  )
  expect(readdirSync(project.path('.backend'))).toEqual(['log'])
})

test('a resumed run reuses a whole store, refills one that lost its data, and restarts on request', async () => {
  const project = createSpyProject({ conversations: 3, env: { MEMTRIAL_RETRIES: '0' } })
  expect(
    (await project.run({ SPY: "if (input?.text?.includes('violin')) throw new Error('Down')" }))
      .code,
  ).toBe(2)
  expect(project.lastRun().summary.errors).toMatchObject([{ stage: 'search', count: 3 }])
  rmSync(project.path('.backend', project.takeCalls('add').find(({ index }) => index === 1).scope))

  expect((await project.run({ MEMTRIAL_RESTART: 'c2' })).code).toBe(0)
  const calls = project.takeCalls()
  expect(
    calls
      .filter(({ method }) => method === 'add')
      .map(({ index }) => index)
      .sort(),
  ).toEqual([1, 1, 2, 2])
  const asked = calls.filter(({ input }) => input?.text?.startsWith('Where'))
  expect(asked).toHaveLength(1 + 1 + 10)
  expect(project.runs()).toHaveLength(1)
  expect(project.lastRun().summary.metrics.evidenceRecall.value).toBe(1)
})

test('another setting, or RESUME=off, starts a new folder; two commands at once never share one', async () => {
  const model = await startModel({
    judge: ({ prompt }) => (positionIn(prompt) === 0 ? { status: 400 } : verdict(true)),
  })
  const project = createSpyProject({ model, conversations: 1 })
  await project.run()
  await project.run({ MEMTRIAL_TOP_K: '3' })
  await project.run({ MEMTRIAL_RESUME: 'off', MEMTRIAL_TOP_K: '3' })
  expect(project.runs()).toHaveLength(3)

  // The verdict waits until both commands have asked for it, so that they surely overlap.
  let open = () => {}
  const overlap = new Promise((resolve) => {
    open = resolve
  })
  let asking = 0
  model.judge = async () => {
    if (++asking === 2) open()
    await overlap
    return verdict(true)
  }
  const results = await Promise.all([project.run(), project.run()])
  expect(results.map(({ code }) => code)).toEqual([0, 0])
  const complete = project.runs().filter(({ summary }) => summary.complete)
  expect(complete.map(({ records }) => records.length)).toEqual([10, 10])
})

test('a full disk stops the run, and what was paid for is kept', async () => {
  const model = await startModel({ judge })
  // The disk fills at the 15th reply, and has room again once the run's reserve is deleted.
  const fullDisk = `const fs = require('node:fs')
    const { writeFileSync, rmSync } = fs
    let replies = 0
    let hasRoom = false
    fs.rmSync = (path, options) => { hasRoom ||= String(path).endsWith('reserve.tmp'); rmSync(path, options) }
    fs.writeFileSync = (file, text, ...rest) => {
      if (typeof file !== 'number' || !text.startsWith?.('{"case"') || ++replies < 15 || hasRoom) return writeFileSync(file, text, ...rest)
      writeFileSync(file, text.slice(0, 40))
      throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' })
    }
    require('node:module').syncBuiltinESMExports()`
  const project = createSpyProject({ model, env: NO_CACHE, files: { 'full-disk.cjs': fullDisk } })
  const { code, output } = await project.run({ NODE_OPTIONS: '--require ./full-disk.cjs' })
  expect(code).toBe(2)
  expect(output).toMatch(/ENOSPC.*Make room/)

  expect((await project.run()).code).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 20, judge: 20 })
})

const hasGit = spawnSync('git', ['--version']).status === 0

test.runIf(hasGit)(
  'a changed prompt file, variable or hidden option never resumes unasked; a new key does',
  async () => {
    const project = createSpyProject({
      conversations: 1,
      files: { 'prompt.txt': 'One', '.env': 'MODE=a\nMY_API_KEY=first-key-1' },
      env: { SPY: "if (method === 'search') throw new Error('Down')", MEMTRIAL_RETRIES: '0' },
    })
    execFileSync('git', ['init', '--quiet'], { cwd: project.root })
    execFileSync('git', ['add', 'prompt.txt'], { cwd: project.root })
    const startOf = async (sortKey = 'date') => {
      const { output } = await project.run({
        MEMTRIAL_ADAPTER_OPTIONS: JSON.stringify({ sortKey }),
      })
      return /Starting anew: \w+ \w+|Resuming/.exec(output)?.[0]
    }
    await startOf()
    project.write('.env', 'MODE=a\nMY_API_KEY=second-key-2\nMEMTRIAL_BUDGET=20')
    project.write('vitest.memtrial.config.mts', '')
    expect(await startOf()).toBe('Resuming')
    project.write('prompt.txt', 'Two')
    expect(await startOf()).toBe('Starting anew: source code')
    project.write('.env', 'MODE=b')
    expect(await startOf()).toBe('Starting anew: a variable')
    expect(await startOf('score')).toBe('Starting anew: a variable')
  },
)

test('a model that never replied can be corrected, and one that did cannot be replaced', async () => {
  const model = await startModel({
    answer: (call) => (call.body.model === 'typo' ? { status: 404 } : answerByHash(call)),
    judge: () => ({ status: 400 }),
  })
  const project = createSpyProject({ model, conversations: 1 })
  await project.run({ MEMTRIAL_ANSWER_MODEL: 'typo' })
  await project.run()
  expect(project.takeCalls('add')).toHaveLength(2)
  expect(project.runs()).toMatchObject([{ summary: { answerer: 'answer-model' } }])
  await project.run({ MEMTRIAL_ANSWER_MODEL: 'other', MEMTRIAL_RESUME: 'force' })
  expect(project.runs()).toHaveLength(2)
})
