import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, inject, onTestFinished, test, vi } from 'vitest'
import { resolveSettings } from '../../../src/config/settings.ts'
import { readCodeState } from '../../../src/run/plan/code-state.ts'
import { createSpyProject } from '../../support/fixtures.ts'
import { commitAll } from '../../support/git.ts'
import { configWith } from '../../support/project.ts'

const GATE = { MEMTRIAL_THRESHOLDS: 'evidenceRecall=0' }

function createWorkspace() {
  const top = mkdtempSync(join(tmpdir(), 'memtrial-workspace-'))
  onTestFinished(() => rmSync(top, { recursive: true }))
  const write = (name, text = '') => {
    mkdirSync(dirname(join(top, name)), { recursive: true })
    writeFileSync(join(top, name), text)
  }
  write('bench/adapter.js', "import 'installed/sub'\nconst later = () => import('memory')")
  write('bench/package.json', '{ "devDependencies": { "declared": "*" } }')
  write('memory/package.json', '{ "dependencies": { "ranker": "*" } }')
  write('node_modules/installed/package.json', '{}')
  for (const name of ['memory', 'ranker', 'declared', 'unrelated']) {
    write(`${name}/index.js`)
    symlinkSync(join(top, name), join(top, 'node_modules', name), 'junction')
  }
  write('service/main.py')
  const root = join(top, 'bench')
  const settings = resolveSettings({ root, options: {}, env: {} })
  const code = { modules: [join(root, 'adapter.js')], sources: ['../service'] }
  return { root, write, hash: async () => (await readCodeState(settings, code)).codeHash }
}

test.each([
  ['memory/dist/deep.js', true],
  ['ranker/index.js', true],
  ['declared/index.js', true],
  ['node_modules/installed/sub.js', true],
  ['package-lock.json', true],
  ['service/main.py', true],
  ['unrelated/index.js', false],
  ['bench/results/locomo/run/export.js', false],
])('a change in %s is a change of the code: %s', async (path, counts) => {
  const { write, hash } = createWorkspace()
  const before = await hash()
  write(path, 'changed')
  expect((await hash()) !== before).toBe(counts)
})

test('a run does not resume across a change in code that an alias leads to', async () => {
  const library = join(mkdtempSync(join(inject('sandbox'), 'library-')), 'index.js')
  writeFileSync(library, 'export const version = 1')
  const options = { adapter: './mine.js', dataset: 'data.json' }
  const project = createSpyProject({
    files: {
      'vitest.config.js': configWith(options, `resolve: ${JSON.stringify({ alias: { library } })}`),
      'mine.js': "import 'library'\nexport { default } from './spy.js'",
    },
  })
  const SPY = `if (method === 'search' && count === 20) throw Object.assign(new Error('No'), { status: 400 })`
  expect((await project.run({ SPY })).code).toBe(2)
  writeFileSync(library, 'export const version = 2')
  expect((await project.run()).output).toContain('Starting anew: source code has changed')
  expect(project.runs()).toHaveLength(2)
})

test('a merge refuses blobs of other code, and shards whose .env differed', async () => {
  const project = createSpyProject({ files: { 'dist/built.js': '' } })
  const shard = (index) =>
    project.run({}, [`--shard=${index}/2`, '--reporter=blob', `--outputFile=blobs/${index}.json`])
  const merge = () => project.vitest(['--merge-reports=blobs'], GATE)
  const refusal = (message) => ({ code: 2, output: expect.stringContaining(message) })
  commitAll(project.root)
  await shard(1)
  project.write('.env', 'MY_MODE=other')
  await shard(2)
  expect(await merge()).toMatchObject(refusal('differ in: the variables of .env'))
  await shard(1)

  // The merge's machine need not have built anything.
  rmSync(project.path('dist'), { recursive: true })
  expect((await merge()).code).toBe(0)
  project.write('spy.js', `${project.read('spy.js')}\n`)
  expect(await merge()).toMatchObject(refusal('spy.js has changed since they ran'))
  commitAll(project.root)
  expect(await merge()).toMatchObject(refusal('they ran on commit'))
})

test('a verdict says which stages were not run, and whether other code filled the stores', async () => {
  const project = createSpyProject()
  await project.run({ MEMTRIAL_STORES: 'keep', MEMTRIAL_RUN: 'filled' })
  async function verdictWith(name) {
    const { stdout } = await project.run({ ...GATE, [name]: 'results/locomo/filled' })
    return stdout.slice(stdout.indexOf('Gate passed')).replace(/\s+/g, ' ')
  }
  expect(await verdictWith('MEMTRIAL_STORES')).toMatch(/Ingestion was not run.*The same code/)
  project.write('spy.js', `${project.read('spy.js')}\n`)
  expect(await verdictWith('MEMTRIAL_STORES')).toMatch(/Ingestion was not run.*Other code/)
  expect(project.lastRun().read('summary.md')).toContain('Other code filled them')
  expect(await verdictWith('MEMTRIAL_REPLAY')).toContain('Ingestion and search were not run')
  expect(project.runs().map(({ manifest }) => manifest.recallRule)).toEqual([2, 2, 2, 2])
})

test("in watch mode, editing one of the adapter's sources reruns it", async () => {
  const source = join(mkdtempSync(join(inject('sandbox'), 'library-')), 'ranker.py')
  writeFileSync(source, 'VERSION = 1')
  const project = createSpyProject({
    options: { adapter: './mine.js' },
    files: {
      'mine.js': `import spy from './spy.js'
        export default { ...spy, sources: [${JSON.stringify(source)}] }`,
    },
  })
  const watch = project.start(['--watch', 'benches/locomo'])
  const runCount = () => watch.output().split('Waiting for file changes').length - 1
  await vi.waitFor(() => expect(runCount()).toBe(1), { timeout: 60_000 })
  writeFileSync(source, 'VERSION = 2')
  await vi.waitFor(() => expect(runCount()).toBe(2), { timeout: 60_000 })
  const [first, second] = project.runs()
  expect(second.manifest.codeHash).not.toBe(first.manifest.codeHash)
})

test('a hidden file that git tracks is code, but an env file or a workflow is not', async () => {
  const { root, write, hash } = createWorkspace()
  const settings = ['bench/.env.ci', 'bench/.github/workflows/ci.yml']
  for (const path of [...settings, 'bench/.prompts/extract.txt']) write(path)
  commitAll(root)
  const before = await hash()
  for (const path of settings) write(path, 'changed')
  expect(await hash()).toBe(before)
  write('bench/.prompts/extract.txt', 'changed')
  expect(await hash()).not.toBe(before)
})
