import { cpSync } from 'node:fs'
import { expect, test } from 'vitest'
import { samplePath } from '../../support/bench-parts.ts'
import { startModel } from '../../support/model-server.ts'
import { configWith, createProject } from '../../support/project.ts'

test('nuggets and their reasons reach the case, the records and the report', async () => {
  const judge = () => JSON.stringify({ reason: 'Only a trace of it.', score: 0, label: 'WRONG' })
  const model = await startModel({ judge })
  const reporters = "test: { reporters: [['json', { outputFile: 'cases.json' }]] }"
  const files = { 'vitest.config.js': configWith({ adapter: 'bm25', split: 'sample' }, reporters) }
  const project = createProject({ files, env: model.env })
  const { code, output } = await project.vitest(['benches/beam'])
  expect(code, output).toBe(0)

  const run = project.lastRun('beam')
  expect(run.summary.counts).toMatchObject({ planned: 20, scored: 20, errors: 0 })
  expect(run.manifest).toMatchObject({
    headline: 'score',
    fingerprint: { options: { profile: 'official', chats: 'full' } },
  })
  expect(run.records[3].nuggets).toEqual([
    {
      text: 'LLM response should state: 42 square metres',
      score: 0,
      reason: 'Only a trace of it.',
    },
  ])
  const [failure] = JSON.parse(project.read('cases.json')).testResults[0].assertionResults[3]
    .failureMessages
  expect(failure).toMatch(/42 square metres.*Only a trace of it/s)
  expect(run.read('report.html')).toContain('Only a trace of it.')
})

test('a tier named beside a folder runs alone, also in a replay', async () => {
  const project = createProject({ options: { adapter: 'bm25', dataset: 'chats' } })
  for (const tier of ['100K', '10M']) {
    cpSync(samplePath('beam', '1'), project.path('chats', tier, '1'), { recursive: true })
  }
  await project.vitest(['benches/beam'], { MEMTRIAL_DATASET: 'chats', MEMTRIAL_SPLIT: '100K' })
  const replay = { MEMTRIAL_REPLAY: project.lastRun('beam').folder }
  const { code, output } = await project.vitest(['benches/beam'], replay)
  expect(code, output).toBe(0)
  expect(project.runs('beam')).toHaveLength(2)
  for (const { summary, records } of project.runs('beam')) {
    expect(summary.split).toBe('custom:100K')
    expect([...new Set(records.map(({ scenario }) => scenario))]).toEqual(['100K-1'])
  }
})
