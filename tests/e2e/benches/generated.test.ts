import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, inject, test } from 'vitest'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const BENCH = ['benches/generated']

/** The categories that each defect is meant to show in. */
const MEANT = {
  dates: ['relative-date', 'order-duration'],
  assistant: ['assistant-said'],
  evicted: ['before-update'],
  'first-value': ['update'],
  speakers: ['who-said'],
}

const summariesOf = (project) =>
  Object.fromEntries(project.runs('generated').map(({ summary }) => [summary.adapter, summary]))

test('with nothing set up, fact recall leads, and bm25 lies between the reference points', async () => {
  const project = createProject({ options: { adapter: 'oracle,bm25,no-memory' } })
  const { code, output } = await project.vitest(BENCH)
  expect(code, output).toBe(0)
  expect(output).toMatch(/no\s+substitute\s+for\s+a\s+published\s+score/)

  const { oracle, bm25, 'no-memory': none } = summariesOf(project)
  expect(bm25).toMatchObject({ headline: 'factRecall', counts: { scored: 600 } })
  expect(oracle.metrics.factRecall).toMatchObject({ value: 1, n: 520 })
  expect(bm25.metrics.factRecall.value).toBeGreaterThan(0.25)
  expect(bm25.metrics.factRecall.value).toBeLessThan(0.85)
  expect(none.tags.answerable.metrics.accuracy.value).toBeLessThanOrEqual(0.02)
})

test('with a model, accuracy leads and no judge is called', async () => {
  const model = await startModel({ answer: () => 'Answer: No information available.' })
  const project = createProject({ options: { adapter: 'bm25', split: 'sample' } })
  const { code, output } = await project.vitest(BENCH, {
    ...model.env,
    MEMTRIAL_GENERATED_WORLD: '7',
  })
  expect(code, output).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 60, judge: 0 })
  const { summary, manifest } = project.lastRun('generated')
  expect(summary).toMatchObject({ headline: 'accuracy', metrics: { accuracy: { value: 8 / 60 } } })
  expect(manifest.fingerprint.options).toEqual({ world: '7' })
})

test('the baseline gate blocks each planted defect, and the right category falls most', async () => {
  const bm25 = pathToFileURL(join(inject('sandbox'), 'node_modules/memtrial/dist/adapters/bm25.js'))
  const adapter = ['sound', 'one-store', ...Object.keys(MEANT)].map((defect) => ({
    name: './planted.js',
    label: defect,
    options: { bm25, defect },
  }))
  const project = createProject({
    options: { adapter, until: 'search' },
    files: { 'planted.js': readFileSync(join(import.meta.dirname, 'planted-adapter.js')) },
  })
  await project.vitest(BENCH, { MEMTRIAL_ADAPTER: 'sound' })
  const { code, output } = await project.vitest(BENCH, {
    MEMTRIAL_BASELINE: project.lastRun('generated').folder,
  })
  expect(code, output).toBe(1)

  const { sound, ...planted } = summariesOf(project)
  expect(sound).toMatchObject({ gate: { status: 'passed' }, searches: { leaks: 0 } })
  expect(planted['one-store'].gate).toMatchObject({ status: 'failed', leaks: expect.any(Object) })
  for (const [defect, meant] of Object.entries(MEANT)) {
    const recallOf = ({ categories }, name) => categories[name].metrics.factRecall?.value ?? 0
    const fall = (name) => recallOf(sound, name) - recallOf(planted[defect], name)
    const worst = Object.keys(sound.categories).sort((a, b) => fall(b) - fall(a))
    expect(planted[defect].gate.baseline.blocked, defect).toBe(true)
    expect(worst.slice(0, meant.length).sort(), defect).toEqual(meant.toSorted())
  }
}, 300_000)
