import { execFileSync } from 'node:child_process'
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createProject, startProcess } from '../../support/project.ts'

const ROOT = join(import.meta.dirname, '..', '..', '..')
const FOLDERS =
  'src plugin cli adapters benches reporters scripts datasets/catalogue datasets/samples'
const FILES = ['index.ts', 'package.json', 'vitest.config.ts']
const SMALL = { MEMTRIAL_SPLIT: 'sample', MEMTRIAL_LIMIT: '1' }

/** A built copy of this repository, whose built bm25 says when it is loaded. */
function createClone() {
  const root = mkdtempSync(join(tmpdir(), 'memtrial-clone-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  for (const path of [...FOLDERS.split(' '), ...FILES]) {
    cpSync(join(ROOT, path), join(root, path), { recursive: true })
  }
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction')
  execFileSync(process.execPath, [join(root, 'scripts', 'bundle.js')])
  appendFileSync(join(root, 'dist/adapters/bm25.js'), "\nconsole.log('from the build')\n")
  const node = (args, env) =>
    startProcess(root, process.execPath, args, {
      MEMTRIAL_CACHE: join(root, '.cache'),
      ...SMALL,
      ...env,
    })
  const vitest = (...args) => node(['node_modules/vitest/vitest.mjs', ...args, 'benches/locomo'])
  const source = join(root, 'adapters/bm25.ts')
  const edit = () => appendFileSync(source, "console.log('from the edit')\n")
  return { root, source, node, vitest, edit }
}

test("a clone runs its build only while that matches the source, whatever the files' times", async () => {
  const clone = createClone()
  utimesSync(clone.source, new Date(), new Date(Date.now() + 60_000))
  expect((await clone.vitest('--run').done).output).toContain('from the build')

  clone.edit()
  utimesSync(clone.source, 0, 0)
  const { code, output } = await clone.vitest('run').done
  expect(code, output).toBe(0)
  expect(output).toContain('from the edit')
})

test('in watch mode, a clone runs its source and sees an edit', async () => {
  const clone = createClone()
  const { output } = clone.vitest('--watch')
  await vi.waitFor(() => expect(output()).toContain('Waiting for file changes'), 120_000)
  expect(output()).not.toContain('from the build')
  clone.edit()
  await vi.waitFor(() => expect(output()).toContain('from the edit'), 60_000)
})

test('npx leaves an old build alone, and a project that links to it is warned', async () => {
  const clone = createClone()
  clone.edit()
  expect((await clone.node(['scripts/prepare.js'], { npm_command: 'exec' }).done).code).toBe(0)
  expect(existsSync(join(clone.root, 'dist/index.d.ts'))).toBe(false)

  const project = createProject({ env: SMALL })
  mkdirSync(project.path('node_modules'))
  symlinkSync(clone.root, project.path('node_modules/memtrial'), 'junction')
  const { output } = await project.vitest(['benches/locomo'])
  expect(output).toMatch(/an old build of memtrial.*from the build/s)
})
