import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inject, onTestFinished, test } from 'vitest'
import { createProject, openRun, startProcess } from '../../support/project.ts'

const SERVER = join(import.meta.dirname, '../../quick/adapters/doubles/http-server.js')
const SAMPLE = ['locomo', '--split', 'sample']

const adapterWith = (imports) => `${imports}
export default {
  name: 'mine',
  open() {
    const memories = []
    return {
      add: ({ time, turns }) =>
        void memories.push(...turns.map((turn) => ({ text: render(turn), time, turnIds: [turn.id] }))),
      search({ text, topK }) {
        const shared = (memory) => text.split(/\\W/).filter((word) => memory.text.includes(word)).length
        return memories.toSorted((a, b) => shared(b) - shared(a)).slice(0, topK)
      },
      clear: () => void memories.splice(0),
    }
  },
}
`

/** Outside the sandbox, so that no node_modules lies above it. */
function bareFolder() {
  const root = mkdtempSync(join(tmpdir(), 'memtrial-bare-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const bin = join(inject('sandbox'), 'node_modules', 'memtrial', 'bin', 'memtrial.js')
  const env = { MEMTRIAL_CACHE: join(root, 'cache'), NO_COLOR: '1' }
  return {
    root,
    run: (...args) => startProcess(root, process.execPath, [bin, 'run', ...args], env).done,
  }
}

test('in a bare folder, it filters, gates and reports, and leaves only its results', async () => {
  const { root, run } = bareFolder()
  writeFileSync(
    join(root, 'mine.ts'),
    adapterWith("import { withSpeaker as render } from 'memtrial'"),
  )
  const flags = '--adapter ./mine.ts --top-k 1 --thresholds evidenceRecall=1 -t multi-hop --run a'
  const { code, output } = await run(...SAMPLE, ...flags.split(' '))
  expect(code, output).toBe(1)
  expect(output).toContain('Gate failed')
  const { records, read } = openRun(join(root, 'results/locomo/a'))
  expect(new Set(records.map(({ category }) => category))).toEqual(new Set(['multi-hop']))
  expect(read('report.html')).toContain('mine')
  expect(readdirSync(root).filter((name) => name !== 'cache')).toEqual(['mine.ts', 'results'])
})

test('shards of a server that it starts are merged into one gated run', async () => {
  const { run } = bareFolder()
  const flags = [...SAMPLE, '--command', `"${process.execPath}" "${SERVER}"`]
  for (const shard of ['1/2', '2/2']) {
    const { code, output } = await run(...flags, '--shard', shard)
    expect(code, output).toBe(0)
  }
  const { code, output } = await run(
    '--merge-reports',
    'results/shards',
    '--thresholds',
    'contextTokens=9000',
  )
  expect(code, output).toBe(0)
  expect(output).toMatch(/(\d+) of \1 cases scored.*Gate passed/s)
})

test.each([
  [['locomotive'], 'Did you mean "locomo"'],
  [['locomo', '--top-k', '0'], 'topK'],
  [['locomo', '--adapter-options', '{a:1}'], 'use a file'],
])('%j is refused with exit code 2', async (args, message) => {
  expect(await bareFolder().run(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  })
})

test("a project's plugins and aliases reach the adapter in a run, check, plan and clear", async () => {
  const project = createProject({
    files: {
      'vitest.config.js': `export default {
        plugins: [{
          name: 'virtual',
          resolveId: (id) => (id === 'virtual:colon' ? '\\0colon' : undefined),
          load: (id) => (id === '\\0colon' ? 'export default ": "' : undefined),
        }],
        resolve: { alias: { '@lib': import.meta.dirname + '/lib' } },
        test: { setupFiles: ['./only-for-unit-tests.js'] },
      }`,
      'vitest.memtrial.config.mts': `import { memtrial } from 'memtrial'
        export default { plugins: [memtrial({ adapter: './mine.ts', split: 'sample', stores: 'keep', run: 'a' })] }`,
      'lib/render.ts': `import colon from 'virtual:colon'
        export const render = (turn: any) => turn.speaker + colon + turn.text`,
      'mine.ts': adapterWith("import { render } from '@lib/render'"),
    },
  })
  for (const command of ['run locomo', 'check', 'plan locomo', 'clear results/locomo/a --yes']) {
    const { code, output } = await project.cli(command.split(' '))
    expect(code, `${command}\n${output}`).toBe(0)
    if (command.startsWith('clear')) expect(output).toMatch(/Deleted (\d+) of \1/)
  }

  project.write('mine.ts', "import '@lob/render'")
  const { code, stderr } = await project.cli(['plan', 'locomo'])
  expect(code).toBe(2)
  expect(stderr).toMatch(/^The adapter .\/mine.ts failed to load: .*@lob\/render/)
  expect(stderr.trim().split('\n').length).toBeLessThan(3)
})
