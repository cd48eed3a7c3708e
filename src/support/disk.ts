import { randomUUID } from 'node:crypto'
import {
  closeSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { codeOf, messageOf, UserError } from './errors.ts'

export { default as formatBytes } from 'pretty-bytes'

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

// Few writes, and little held at once.
const CHUNK_LENGTH = 64_000

/** Readers see the old file or the whole new one, also after a crash or on a full disk. */
export function writeAtomically(path: string, content: string | Iterable<string>): void {
  const temporary = `${path}.${randomUUID()}.tmp`
  try {
    const file = openSync(temporary, 'wx')
    try {
      for (const chunk of typeof content === 'string' ? [content] : inChunks(content)) {
        writeFileSync(file, chunk)
      }
    } finally {
      closeSync(file)
    }
    renameSync(temporary, path)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
}

function* inChunks(parts: Iterable<string>): Generator<string> {
  let chunk = ''
  for (const part of parts) {
    chunk += part
    if (chunk.length < CHUNK_LENGTH) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}

export function writeJson(path: string, value: unknown): void {
  writeAtomically(path, `${JSON.stringify(value, null, 2)}\n`)
}

/** Writes to a path that the user chose, making its folders. */
export function writeUserFile(path: string, content: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeAtomically(path, content)
  } catch (cause) {
    const reason = codeOf(cause) ?? messageOf(cause)
    throw new UserError(`${path} cannot be written (${reason}). Name another file.`, { cause })
  }
}
