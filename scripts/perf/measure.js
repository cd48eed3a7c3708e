import { execFile } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'

const VITEST = join(import.meta.dirname, '..', '..', 'node_modules', 'vitest', 'vitest.mjs')
const USAGE_REPORTER = pathToFileURL(join(import.meta.dirname, 'report-usage.js'))
const USERS_OWN = /^(MEMTRIAL|OPENAI|ANSWER|EVAL)_|_PROXY$/i

/** One `vitest run` that must succeed: its time, its processes' CPU time, and the largest of them. */
export async function measureVitest(cwd, args, settings) {
  const folder = mkdtempSync(join(tmpdir(), 'memtrial-usage-'))
  const inherited = Object.entries(process.env).filter(([name]) => !USERS_OWN.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    NODE_OPTIONS: `--import=${USAGE_REPORTER}`,
    PERF_USAGE_FOLDER: folder,
    MEMTRIAL_OFFLINE: '1',
    ...settings,
  }
  const startMs = performance.now()
  await promisify(execFile)(process.execPath, [VITEST, 'run', ...args], { cwd, env })
  const milliseconds = performance.now() - startMs

  const usages = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')))
  rmSync(folder, { recursive: true })
  const microseconds = usages.reduce((sum, use) => sum + use.userCPUTime + use.systemCPUTime, 0)
  return {
    seconds: Math.round(milliseconds / 10) / 100,
    cpuSeconds: Math.round(microseconds / 1e4) / 100,
    megabytes: Math.round((Math.max(...usages.map(({ maxRSS }) => maxRSS)) * 1024) / 1e6),
  }
}
