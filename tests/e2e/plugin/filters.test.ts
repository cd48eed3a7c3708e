import { expect, test, vi } from 'vitest'
import { createSpyProject, locomoFile } from '../../support/fixtures.ts'
import { configWith, createProject, startProcess } from '../../support/project.ts'

const categoriesOf = (run) => Object.keys(run.summary.categories)

test('-t selects exactly a category in any letter case, and ingests only what that needs', async () => {
  const data = JSON.parse(locomoFile())
  for (const entry of data[1].qa)
    Object.assign(entry, { category: 4, question: `Temporal or temporal: ${entry.question}` })
  const project = createSpyProject({ files: { 'data.json': JSON.stringify(data) } })

  expect((await project.run({}, ['-t', 'Temporal'])).code).toBe(0)
  expect(project.lastRun().manifest.cases).toEqual([
    'c0/q000',
    'c0/q001',
    'c0/q002',
    'c0/q003',
    'c0/q004',
  ])
  const calls = project.takeCalls()
  expect(calls.filter(({ method }) => method === 'add').map(({ index }) => index)).toEqual([0, 0])
  expect(calls[0].scope).toMatch(/^[a-z][a-z0-9-]{0,39}$/)
  expect(JSON.stringify(calls)).not.toMatch(/D1:|temporal|c0\b/)
  expect(calls.at(-1).method).toBe('clear')
})

test.each([
  [['-t', 'adversarial'], ['adversarial']],
  [['-t', 'causal'], ['open-domain']],
  [['-t', 'sample-2.*q00[67]'], ['temporal']],
  [['--tags-filter=multi* || factual'], ['multi-hop', 'single-hop']],
])('%j runs %j', async (args, categories) => {
  const project = createProject()
  const { code, output } = await project.vitest(['benches/locomo', ...args])
  expect(code, output).toBe(0)
  expect(categoriesOf(project.lastRun())).toEqual(categories)
})

test.each([
  ['one config', ''],
  ['projects', "test: { projects: [{ extends: true, test: { name: 'unit' } }] }"],
])("with %s, a project's own tests keep their behaviour and exit code", async (_, rest) => {
  const project = createProject({
    files: {
      'vitest.config.js': configWith({ adapter: 'bm25' }, rest),
      '.env': 'FROM_FILE=1\nMEMTRIAL_LIMIT=8\n',
      'locomo.test.js': `import { expect, test } from 'vitest'
        test('sees no .env', () => expect(process.env.FROM_FILE).toBe(undefined))
        test('fails', () => expect(1).toBe(2))`,
    },
  })
  const own = await project.vitest([])
  expect(own.output).toMatch(/1 failed \| 1 passed \(2\)/)
  expect(own.code).toBe(1)
  await project.vitest(['mem'])
  expect(project.runs()).toEqual([])

  const bench = await project.vitest(['benches/locomo'])
  expect(bench.code, bench.output).toBe(0)
  expect(project.lastRun().records).toHaveLength(8)
})

test('in watch mode, editing what the adapter imports reruns it into a new folder', async () => {
  const project = createSpyProject({
    options: { adapter: './mine.ts' },
    files: {
      'mine.ts': `import { text } from './text.ts'
        export default { name: 'mine', open: () => ({ add() {}, search: (): object[] => [{ text }] }) }`,
      'text.ts': "export const text = 'first'",
    },
  })
  const watch = project.start(['--watch', 'benches/locomo'])
  const waitForRuns = (count) =>
    vi.waitFor(
      () => expect(watch.output().split('Waiting for file changes')).toHaveLength(count + 1),
      { timeout: 60_000 },
    )
  await waitForRuns(1)
  project.write('text.ts', "export const text = 'second'")
  await waitForRuns(2)

  const runs = project.runs()
  expect(runs.map(({ records }) => records[0].memories[0].text)).toEqual(['first', 'second'])
  expect(runs[1].summary.metrics.evidenceRecall.value).toBe(null)
})

test("a program's overrides reach the adapters' projects, the worker and the gate", async () => {
  const project = createProject({
    files: {
      'start.js': `import { startVitest } from 'vitest/node'
        const memtrialOverrides = { adapter: 'no-memory', split: 'sample', limit: 3, thresholds: 'evidenceRecall=0.5' }
        await startVitest('test', ['benches/locomo'], { watch: false, provide: { memtrialOverrides } })`,
    },
  })
  const env = { MEMTRIAL_LOCOMO_LIMIT: '8', MEMTRIAL_CACHE: project.path('.cache') }
  const { code, output } = await startProcess(project.root, process.execPath, ['start.js'], env)
    .done
  expect(code, output).toBe(1)
  expect(project.lastRun().records).toHaveLength(3)
  expect(project.lastRun().summary).toMatchObject({
    adapter: 'no-memory',
    gate: { status: 'failed' },
  })
})
