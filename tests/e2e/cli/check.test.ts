import { execFile } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MANUAL, withAdapterTables } from '../../../scripts/adapter-table.ts'
import { builtInAdapterNames, packageRoot } from '../../../src/support/package.ts'

const manual = readFileSync(MANUAL, 'utf8')
const EXAMPLE = /```ts\r?\n(\/\/ my-memory.ts.*?)```/s
  .exec(readFileSync(join(packageRoot, 'docs', 'writing-adapters.md'), 'utf8'))[1]
  .replace(/^import type .*/m, '')

function memtrial(args, files = {}, env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'memtrial-'))
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text)
  const command = [join(packageRoot, 'bin', 'memtrial.js'), ...args]
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      command,
      { cwd, env: { ...process.env, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })
}

describe('memtrial check', () => {
  test("passes the manual's example, whose prints stay out of the JSON", async () => {
    const files = { 'my-memory.ts': `console.log('hello')\n${EXAMPLE}` }
    const { code, stdout } = await memtrial(['check', 'my-memory.ts', '--json'], files)
    const { passed, checks } = JSON.parse(stdout)
    expect({ code, passed }).toEqual({ code: 0, passed: true })
    expect(checks).toContainEqual({ name: 'dates survive', status: 'passed' })
  })

  test('exits 1 and names the broken rule', async () => {
    const files = { 'greedy.ts': EXAMPLE.replace('.slice(0, topK)', '') }
    const { code, stdout } = await memtrial(['check'], files, { MEMTRIAL_ADAPTER: 'greedy.ts' })
    expect(code).toBe(1)
    expect(stdout).toMatch(/top-k holds\n {2}A search with topK 1 gave \d+ hits/)
  })

  test('reads .env, hides its secrets, and closes the adapter', async () => {
    const source = `export default {
      name: 'keyed',
      open() { throw new Error('refused ' + process.env.ACME_API_KEY) },
      close() { console.error('closed') },
    }`
    const files = { 'keyed.mjs': source, '.env': 'ACME_API_KEY=very-secret-key' }
    const { stdout, stderr } = await memtrial(['check', 'keyed.mjs'], files)
    expect(stdout).toContain('refused [redacted]')
    expect(stderr).toContain('closed')
  })

  test('exits 2 with the cure when the adapter cannot start', async () => {
    const env = { MEMTRIAL_PYTHON: 'no-such-python' }
    const { code, stderr } = await memtrial(['check', 'mine.py'], { 'mine.py': '' }, env)
    expect(code).toBe(2)
    expect(stderr).toMatch(/"no-such-python".*MEMTRIAL_PYTHON/)
  })
})

describe('memtrial adapters', () => {
  test('lists every adapter with no package, key or server', async () => {
    const entries = JSON.parse((await memtrial(['adapters', '--json'])).stdout)
    expect(entries.map(({ name }) => name)).toEqual(builtInAdapterNames())
    expect(entries.filter(({ verified }) => !verified.detail)).toEqual([])
  })

  test("shows one adapter's variables, options and defaults", async () => {
    const { stdout } = await memtrial(['adapters', 'lancedb'])
    expect(stdout).toMatch(
      /OPENAI_API_KEY.*mode +hybrid \| vector \| keyword \(default "hybrid"\)/s,
    )
    expect(stdout).toContain('embedder.baseUrl')
  })

  test('the tables of the manual are current: npm run docs:adapters', async () => {
    const text = manual.replaceAll('\r\n', '\n')
    expect(text).toBe(await withAdapterTables(text))
  })
})
