import { closeSync, openSync, readSync, type Stats, statSync } from 'node:fs'
import { codeOf, messageOf, UserError } from './errors.ts'

export const MEGABYTE = 1_000_000

/** The file's size and times, or an error that says why it cannot be read. */
export function statFile(path: string): Stats {
  const stats = explaining(path, () => statSync(path))
  if (stats.isDirectory()) throw new UserError(`${path} is a folder. Name a file instead.`)
  return stats
}

/** Fewer bytes than asked for only at the end of the file. */
export function readBytes(path: string, start: number, length: number): Buffer {
  const file = explaining(path, () => openSync(path, 'r'))
  try {
    const bytes = Buffer.allocUnsafeSlow(length)
    let filled = 0
    while (filled < length) {
      const count = readSync(file, bytes, filled, length - filled, start + filled)
      if (count === 0) break
      filled += count
    }
    return bytes.subarray(0, filled)
  } finally {
    closeSync(file)
  }
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  if (bytes < MEGABYTE) return `${Math.round(bytes / 1000)} kB`
  if (bytes < 1000 * MEGABYTE) return `${Number((bytes / MEGABYTE).toFixed(1))} MB`
  return `${Number((bytes / MEGABYTE / 1000).toFixed(1))} GB`
}

export function explaining<Result>(path: string, access: () => Result): Result {
  try {
    return access()
  } catch (cause) {
    const missing = codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR'
    const problem = missing
      ? 'does not exist. Check the path.'
      : `cannot be read (${codeOf(cause) ?? messageOf(cause)}). Check its permissions.`
    throw new UserError(`${path} ${problem}`, { cause })
  }
}
