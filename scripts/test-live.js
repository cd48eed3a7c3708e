// npm run test:live [name…] [-- Vitest flags]: runs tests/live/<name>.live.ts; with no name, all.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'

const GROUPS = { quick: ['lancedb', 'mnemosyne', 'langmem', 'mem0-oss', 'mem0-python'] }
const SUFFIX = '.live.ts'

const root = join(import.meta.dirname, '..')
const folder = join(root, 'tests', 'live')
const suites = readdirSync(folder)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))

const args = process.argv.slice(2)
const firstFlag = args.findIndex((arg) => arg.startsWith('-'))
const flags = firstFlag === -1 ? [] : args.splice(firstFlag)
const names = args.flatMap((name) => GROUPS[name] ?? name)

const unknown = names.find((name) => !suites.includes(name))
if (unknown) {
  const valid = [...Object.keys(GROUPS), ...suites].join(', ')
  console.error(`There is no live suite "${unknown}". Valid: ${valid}.`)
  process.exit(2)
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs')
const files = names.map((name) => join(folder, name + SUFFIX))
const command = [vitest, 'run', '--config', join(folder, 'vitest.config.ts'), ...files, ...flags]
process.exitCode = spawnSync(process.execPath, command, { stdio: 'inherit' }).status ?? 1
