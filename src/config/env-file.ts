import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { UserError } from '../support/errors.ts'
import { readText } from '../support/text-file.ts'
import type { Sources } from './settings.ts'
import { readVariable } from './variables.ts'

/** Adds the file's variables to `env`. Those already set win, so an empty one turns a line off. */
export function loadEnvFile({ root, options, env }: Sources): void {
  const named = readVariable(env, 'MEMTRIAL_ENV_FILE') ?? options.envFile
  for (const [name, value] of Object.entries(readEnvFile(root, named))) env[name] ??= value
}

export function readEnvFile(root: string, named: string | undefined): Record<string, string> {
  const path = resolve(root, named ?? '.env')
  // A Python virtual environment is often a folder called .env.
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || stats.isDirectory()) {
    if (!named) return {}
    throw new UserError(`MEMTRIAL_ENV_FILE names ${path}, which is not a file. Correct the path.`)
  }
  // Loaded only where there is a file, since every process of a run comes by here.
  const { parse }: typeof import('dotenv') = createRequire(import.meta.url)('dotenv')
  return stats.size === 0 ? {} : parse(readText(path))
}
