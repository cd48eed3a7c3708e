import { mkdirSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { MEGABYTE, statFile, writeAtomically } from '../support/disk.ts'
import { hashOf } from '../support/hash.ts'
import { packageVersion } from '../support/package.ts'

const FORMAT_VERSION = 2

// Smaller files are read again faster than a cache entry is worth.
const MIN_REMEMBERED_BYTES = MEGABYTE

export interface Subject {
  path: string
  cacheDir: string
  /** JSON that tells this fact about the file from others. */
  purpose: unknown
}

/** Changes whenever the file is written or replaced. */
export function stampOf(path: string): string {
  const { size, mtimeMs, ctimeMs } = statFile(path)
  return `${size}:${mtimeMs}:${ctimeMs}`
}

/** Keeps a JSON fact about a big file in the cache for as long as the file stays the same. */
export async function remember<Fact>(
  { path, cacheDir, purpose }: Subject,
  compute: () => Promise<Fact>,
): Promise<Fact> {
  if (statFile(path).size < MIN_REMEMBERED_BYTES) return compute()
  const entryPath = join(cacheDir, 'indexes', `${hashOf([resolve(path), purpose])}.json`)
  const stamp = `${packageVersion}:${stampOf(path)}`
  try {
    const entry = JSON.parse(readFileSync(entryPath, 'utf8'))
    if (entry.formatVersion === FORMAT_VERSION && entry.stamp === stamp) return entry.fact
  } catch {
    // A missing or damaged entry is made again.
  }
  const fact = await compute()
  try {
    mkdirSync(dirname(entryPath), { recursive: true })
    writeAtomically(entryPath, JSON.stringify({ formatVersion: FORMAT_VERSION, stamp, fact }))
  } catch {
    // A read-only cache only costs time.
  }
  return fact
}
