import { expect, test } from 'vitest'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const LOCOMO = 'benches/locomo'

test('a committed baseline passes a subset, blocks a drop and refuses another judge', async () => {
  const model = await startModel()
  const project = createProject({ env: { ...model.env, MEMTRIAL_SPLIT: 'sample' } })
  await project.vitest([LOCOMO], { MEMTRIAL_RUN: 'main' })
  const written = await project.cli(['baseline', 'results/locomo/main'])
  expect([written.code, written.stdout]).toEqual([0, expect.stringContaining('56 questions')])
  const file = project.read('baselines/locomo.json')
  expect(file).toContain(`"${project.lastRun().records[0].id}": [1,`)
  expect(file).not.toContain(project.lastRun().records[0].question)

  const gated = { MEMTRIAL_BASELINE: 'baselines/locomo.json' }
  const subset = await project.vitest([LOCOMO, '-t', 'temporal'], gated)
  const { counts, gate } = project.lastRun().summary
  expect([subset.code, counts.scored < 56]).toEqual([0, true])
  expect(gate.baseline).toMatchObject({ n: counts.scored, difference: 0 })

  model.judge = () => verdict(false)
  const worse = await project.vitest([LOCOMO], {
    MEMTRIAL_BASELINE: 'results/locomo/main',
    MEMTRIAL_ADAPTER: 'no-memory',
    GITHUB_STEP_SUMMARY: project.path('step.md'),
  })
  expect([worse.code, project.lastRun().summary.gate.baseline.verdict]).toEqual([1, 'fail'])
  expect(project.read('step.md')).toContain('Gate failed')

  model.takeCounts()
  const refused = await project.vitest([LOCOMO], { ...gated, MEMTRIAL_JUDGE_MODEL: 'other' })
  expect([refused.code, model.takeCounts()]).toEqual([2, { answer: 0, judge: 0 }])
  expect(refused.output).toContain('judge model: judge-model in the baseline, other now')

  // As the workflow gates a fork: no model, against the baseline that had one.
  const keyless = await project.vitest([LOCOMO], {
    ...gated,
    MEMTRIAL_ANSWER_BASE_URL: '',
    MEMTRIAL_UNTIL: 'search',
    MEMTRIAL_BASELINE_METRIC: 'evidenceRecall',
  })
  expect([keyless.code, project.lastRun().summary.gate.status]).toEqual([0, 'passed'])
})

test('compare ranks runs in every format', async () => {
  const project = createProject({ options: { adapter: 'no-memory,oracle' } })
  await project.vitest([LOCOMO])
  const [a, b] = project.runs().toSorted((x, y) => x.folder.localeCompare(y.folder))
  const compare = (...args) => project.cli(['compare', a.folder, b.folder, ...args])

  const [pair] = JSON.parse((await compare('--json')).stdout).pairs
  const accuracyOf = (run) => run.summary.metrics.accuracy.value
  expect(pair).toMatchObject({ a: 'no-memory', b: 'oracle', better: 'oracle' })
  expect(pair.difference).toBeCloseTo(accuracyOf(b) - accuracyOf(a))
  expect((pair.gained - pair.lost) / 56).toBeCloseTo(pair.difference)

  const [terminal, csv, misspelt] = await Promise.all([
    compare(),
    compare('--format', 'csv'),
    compare('--metric', 'acuracy'),
    compare('--out', 'out/board.md'),
    compare('--out', 'out/board.html'),
  ])
  expect(terminal.stdout).toMatch(/1\s+oracle.*\n.*2\s+no-memory/)
  expect(csv.stdout).toMatch(/,oracle,|^oracle,/m)
  expect(project.read('out/board.md')).toMatch(/\| oracle \|/)
  expect(project.read('out/board.html')).toMatch(/^<!doctype html>.*oracle/is)
  expect([misspelt.code, misspelt.stderr]).toEqual([2, expect.stringContaining('"accuracy"?')])
})
