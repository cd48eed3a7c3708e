import { statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { z } from 'zod'
import { UserError } from '../support/errors.ts'
import { describeIssue, nearest } from '../support/parse-options.ts'
import { readText } from '../support/text-file.ts'
import type { Sources } from './settings.ts'

export type Env = Record<string, string | undefined>

const BOOLEANS = new Map([
  ...['1', 'true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'no', 'off'].map((word) => [word, false] as const),
])

/** `topK` gives `MEMTRIAL_TOP_K`, and with a benchmark's name `MEMTRIAL_<BENCH>_TOP_K`. */
export function variableName(...words: string[]): string {
  return ['memtrial', ...words]
    .join('_')
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase()
}

/** The variable's value. An empty one is unset. */
export function readVariable(env: Env, name: string): string | undefined {
  return env[name]?.trim() || undefined
}

/** The values that variables give to a schema's fields, each read as the type that it needs. */
export function readVariables(
  env: Env,
  schema: z.ZodType | undefined,
  ...prefix: string[]
): Record<string, unknown> {
  const fields = (schema && 'shape' in schema ? schema.shape : {}) as Record<string, z.ZodType>
  const values: Record<string, unknown> = {}
  for (const [key, field] of Object.entries(fields)) {
    const name = variableName(...prefix, key)
    const text = readVariable(env, name)
    if (text !== undefined) values[key] = interpret(name, text, field)
  }
  return values
}

function interpret(name: string, text: string, field: z.ZodType): unknown {
  const typed = parseTyped(text)
  const readings = [text, typed, BOOLEANS.get(text.toLowerCase()), text.toLowerCase()]
  // JSON comes first where it is plainly meant, since a list setting would take it as one name.
  if (typeof typed === 'object') readings.unshift(typed)
  const valid = readings.find(
    (reading) => reading !== undefined && z.safeParse(field, reading).success,
  )
  if (valid !== undefined) return valid
  const [issue] = z.safeParse(field, typed ?? text, { reportInput: true }).error?.issues ?? []
  // The value is left out of the message: it may hold a key.
  throw new UserError(`${name} has a bad value. ${issue ? describeIssue(issue) : ''}`)
}

function parseTyped(text: string): unknown {
  if (Number.isFinite(Number(text))) return Number(text)
  try {
    return JSON.parse(text) ?? undefined
  } catch {
    return undefined
  }
}

/** Refuses a variable that `isChecked` selects and that is none of `valid`. */
export function refuseUnknownVariables(
  env: Env,
  valid: string[],
  isChecked: (name: string) => boolean,
): void {
  for (const name of Object.keys(env)) {
    if (!isChecked(name) || valid.includes(name) || !readVariable(env, name)) continue
    throw new UserError(`${name} is not a setting. Did you mean ${nearest(name, valid)}?`)
  }
}

/** Adds the file's variables to `env`. Those already set win, so an empty one turns a line off. */
export function loadEnvFile({ root, options, env, overrides }: Sources): void {
  const named = overrides?.envFile ?? readVariable(env, 'MEMTRIAL_ENV_FILE') ?? options.envFile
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
