import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { z } from 'zod'
import type { Settings } from '../config/schema.ts'
import { codeOf, messageOf } from '../support/errors.ts'
import { type Reply, replySchema } from './reply.ts'

export const DAY_MS = 86_400_000

// Node would make this anew from 'utf8' at each read, which takes half as long as the read.
const AS_TEXT = { encoding: 'utf8' } as const

const entrySchema = z.compile(replySchema)

export interface ReplyCache {
  get(key: string): Reply | undefined
  set(key: string, reply: Reply): void
}

/** The folder's name carries the version of the format. */
export function repliesFolder(cacheDir: string): string {
  return join(cacheDir, 'replies', 'v1')
}

/** One file per reply, so processes can share it and two caches merge by copying. */
export function createReplyCache(
  { cache, cacheMode }: Pick<Settings, 'cache' | 'cacheMode'>,
  warn: (message: string) => void,
): ReplyCache {
  const root = repliesFolder(cache)
  const pathOf = (key: string): string => [root, key.slice(0, 2), `${key}.json`].join(sep)
  const folders = new Set<string>()
  return {
    get(key) {
      if (cacheMode !== 'use') return undefined
      const path = pathOf(key)
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats) return undefined
      let reply: Reply | undefined
      try {
        reply = entrySchema.parse(JSON.parse(readFileSync(path, AS_TEXT)))
        // Pruning goes by the day of last use.
        if (Date.now() - stats.mtimeMs > DAY_MS) utimesSync(path, new Date(), new Date())
      } catch {
        // A damaged entry is a miss, and a read-only cache still serves.
      }
      return reply
    },
    set(key, reply) {
      if (cacheMode === 'off') return
      const path = pathOf(key)
      try {
        if (!folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true })
        folders.add(dirname(path))
        // No need to be atomic: half an entry is not JSON, and so a miss.
        writeFileSync(path, JSON.stringify(reply))
      } catch (error) {
        const reason = codeOf(error) ?? messageOf(error)
        warn(
          `The cache in ${cache} cannot be written (${reason}). Set MEMTRIAL_CACHE to another folder.`,
        )
      }
    },
  }
}
