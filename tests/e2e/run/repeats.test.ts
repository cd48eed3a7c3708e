import { expect, test } from 'vitest'
import { createSpyProject, positionIn } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'

/** Gets the first question of a conversation wrong the second time that it is asked. */
function startFickleModel() {
  const asked = new Map()
  return startModel({
    answer({ prompt }) {
      asked.set(prompt, (asked.get(prompt) ?? 0) + 1)
      return positionIn(prompt) === 0 && asked.get(prompt) === 2 ? 'lost' : 'found'
    },
    judge: ({ prompt }) => verdict(!prompt.includes('Answer: lost')),
  })
}

const joinedRun = (project) => project.runs().findLast(({ manifest }) => manifest.repeats)

test('repeats are independent, reported together, gated once and free the next time', async () => {
  const model = await startFickleModel()
  const extractor = await startModel()
  const env = {
    MEMTRIAL_REPEATS: '3',
    OPENAI_BASE_URL: extractor.url,
    SPY: `if (method === 'add') await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'small', messages: [{ role: 'user', content: input.turns[0].text }] }),
    }).then((response) => response.text())`,
  }
  const project = createSpyProject({ model, conversations: 1, env })
  const { code, output } = await project.run({ MEMTRIAL_THRESHOLDS: 'accuracy=0.95' })
  expect(code, output).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 30, judge: 30 })
  expect(extractor.takeCounts().answer).toBe(6)
  expect(new Set(project.takeCalls('add').map(({ scope }) => scope)).size).toBe(3)

  const run = joinedRun(project)
  expect(run.summary).toMatchObject({
    counts: { planned: 10 },
    metrics: { accuracy: { n: 10, value: expect.closeTo(29 / 30) } },
    repeats: { metrics: { accuracy: { values: [1, 0.9, 1] } }, flipped: ['c0/q000'] },
    tokens: { answer: { calls: 30 }, backend: { calls: 6 } },
    gate: { status: 'passed' },
  })
  expect(output.replace(/\s+/g, ' ')).toContain('100.0%, 90.0%, 100.0%')
  expect(run.read('report.md')).toMatch(/right: found +\| wrong: lost +\| right: found/)

  expect(run.read('report.html')).toContain('Repeat 3')

  expect((await project.cli(['baseline', run.folder, '--out', 'base.json'])).code).toBe(0)
  const again = await project.run({ MEMTRIAL_BASELINE: 'base.json' })
  expect(again.code, again.output).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 0 })
  expect(extractor.takeCounts().answer).toBe(0)
  const { summary } = project.runs().find(({ summary }) => summary.gate.baseline)
  expect(summary.gate.baseline.difference).toBe(0)
  expect(summary.gate.baseline.noise).toBeGreaterThan(0.1)
})

test('a resume keeps the repeats that have ended', async () => {
  const model = await startModel({
    answer: () => (model.calls.length > 25 ? { status: 401 } : 'found'),
  })
  const env = { MEMTRIAL_REPEATS: '2', MEMTRIAL_CACHE_MODE: 'off', MEMTRIAL_CONCURRENCY: '1' }
  const project = createSpyProject({ model, conversations: 1, env })
  expect((await project.run()).code).toBe(2)
  expect(joinedRun(project)).toBeUndefined()
  const paid = model.takeCounts()

  model.answer = () => 'found'
  project.takeCalls()
  expect((await project.run()).code).toBe(0)
  // The one refused call is made again.
  expect(paid.answer + model.takeCounts().answer).toBe(21)
  expect(project.takeCalls('add')).toEqual([])
  expect(project.runs().map(({ manifest }) => manifest.finishedAt)).toEqual(
    Array(3).fill(expect.any(String)),
  )
})

test('shards run every repeat of their scenarios, and the merge joins them', async () => {
  const model = await startFickleModel()
  const project = createSpyProject({ model, env: { MEMTRIAL_REPEATS: '2' } })
  for (const shard of ['1/2', '2/2']) {
    const { code, output } = await project.run({}, [`--shard=${shard}`, '--reporter=blob'])
    expect(code, output).toBe(0)
  }
  const { code, output } = await project.vitest(['--merge-reports'])
  expect(code, output).toBe(0)
  expect(joinedRun(project).summary.repeats).toMatchObject({
    metrics: { accuracy: { values: [1, 0.9] } },
    flipped: ['c0/q000', 'c1/q000'],
  })
})
