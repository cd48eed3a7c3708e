import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { z } from 'zod'
import type { Settings } from '../config/schema.ts'
import { codeOf, messageOf } from '../support/errors.ts'
import { sha256 } from '../support/hash.ts'
import { replySchema } from './reply.ts'

export const DAY_MS = 86_400_000

// Node would make this anew from 'utf8' at each read, which takes half as long as the read.
const AS_TEXT = { encoding: 'utf8' } as const

const entrySchema = replySchema.extend({
  /** Its prompt passed the check for a cut. The first release made none. */
  checked: z.boolean().optional(),
  /** The selection of cases whose refresh put it in another reply's place. */
  refresh: z
    .string()
    .regex(/^[\da-f]{64}$/)
    .optional(),
})
export type Entry = z.infer<typeof entrySchema>

const compiledEntrySchema = z.compile(entrySchema)

export interface ReplyCache {
  mode: Settings['cacheMode']
  get(key: string): Entry | undefined
  set(key: string, entry: Entry): void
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

  function read(path: string): Entry | undefined {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return undefined
    const entry = compiledEntrySchema.safeParse(JSON.parse(readFileSync(path, AS_TEXT))).data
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
    get: (key) => guarded(() => read(pathOf(key))),
    set: (key, entry) => guarded(() => write(pathOf(key), JSON.stringify(entry))),
    delete: (key) => guarded(() => rmSync(pathOf(key), { force: true })),
    saveSelection(cases) {
      const text = JSON.stringify(cases)
      const name = sha256(text)
      guarded(() => write(selectionPath(name), text))
      return name
    },
    readSelection: (name) =>
      guarded(() => Array.from<string>(JSON.parse(readFileSync(selectionPath(name), AS_TEXT)))) ??
      [],
  }
}
