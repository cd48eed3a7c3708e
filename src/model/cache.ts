import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { z } from 'zod'
import type { Settings } from '../config/schema.ts'
import { codeOf, messageOf } from '../support/errors.ts'
import { sha256 } from '../support/hash.ts'

export const DAY_MS = 86_400_000

export interface ReplyCache {
  mode: Settings['cacheMode']
  get<Entry>(key: string, schema: z.ZodType<Entry>): Entry | undefined
  set(key: string, entry: object): void
  delete(key: string): void
  /** Keeps a list of case ids, and gives its name. */
  saveSelection(cases: readonly string[]): string
  /** Empty if the list is lost. */
  readSelection(name: string): string[]
}

/** The folder's name carries the version of the format. */
export function repliesFolder(cacheDir: string): string {
  return join(cacheDir, 'replies', 'v1')
}

export function describeCacheFault(cacheDir: string, error: unknown): string {
  const reason = codeOf(error) ?? messageOf(error)
  return `The cache in ${cacheDir} cannot be used (${reason}). Mend that folder, or set MEMTRIAL_CACHE to another one.`
}

/** One file per reply, so processes can share it and two caches merge by copying. */
export function createReplyCache(
  { cache, cacheMode: mode }: Pick<Settings, 'cache' | 'cacheMode'>,
  warn: (message: string) => void,
): ReplyCache {
  const root = repliesFolder(cache)
  const pathOf = (key: string): string => [root, key.slice(0, 2), `${key}.json`].join(sep)
  const selectionPath = (name: string): string => join(cache, 'replies', 'selections-v1', name)
  const folders = new Set<string>()
  let hasWarned = false

  /** A run goes on without its cache, and says so once. */
  function guarded<Value>(use: () => Value): Value | undefined {
    try {
      return mode === 'off' ? undefined : use()
    } catch (error) {
      // A damaged entry is only a miss.
      const isMiss = error instanceof SyntaxError || codeOf(error) === 'ENOENT'
      if (!isMiss && !hasWarned) warn(describeCacheFault(cache, error))
      hasWarned ||= !isMiss
      return undefined
    }
  }

  function read<Entry>(path: string, schema: z.ZodType<Entry>): Entry | undefined {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    const entry = schema.safeParse(JSON.parse(readFileSync(path, { encoding: 'utf8' }))).data
    try {
      // Pruning goes by the day of last use.
      if (Date.now() - stats.mtimeMs > DAY_MS) utimesSync(path, new Date(), new Date())
    } catch {
      // A read-only cache still serves.
    }
    return entry
  }

  function write(path: string, text: string): void {
    if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true })
    folders.add(dirname(path))
    // No need to be atomic: half an entry is not JSON, and so a miss.
    writeFileSync(path, text)
  }

  return {
    mode,
    get: (key, schema) => guarded(() => read(pathOf(key), schema)),
    set: (key, entry) => guarded(() => write(pathOf(key), JSON.stringify(entry))),
    delete: (key) => guarded(() => rmSync(pathOf(key), { force: true })),
    saveSelection(cases) {
      const text = JSON.stringify(cases)
      const name = sha256(text)
      guarded(() => write(selectionPath(name), text))
      return name
    },
    readSelection: (name) =>
      guarded(() => Array.from<string>(JSON.parse(readFileSync(selectionPath(name), 'utf8')))) ??
      [],
  }
}
