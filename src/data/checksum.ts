import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import type { DataFile } from '../contract/benchmark.ts'
import { formatBytes, readBytes, statFile } from '../support/disk.ts'
import { describeBinary, describeImpostor, encodingOf, HEAD_BYTES } from '../support/text-file.ts'
import { remember } from './remember.ts'

const STREAM_OPTIONS = { highWaterMark: 1 << 20 }
const MAX_TRAILING_CHARACTERS = 1000

/** The sha256 of a file's bytes. A big file is read again only when it changes. */
export function hashFile(path: string, cacheDir: string): Promise<string> {
  return remember({ path, cacheDir, purpose: 'sha256' }, () => hashBytes(path))
}

export async function hashBytes(path: string): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, STREAM_OPTIONS)) hash.update(chunk)
  return hash.digest('hex')
}

/** Whether this is the pinned file, perhaps with another encoding or other line ends. */
export async function matchesPin(path: string, sha256: string, cacheDir: string): Promise<boolean> {
  if ((await hashFile(path, cacheDir)) === sha256) return true
  const purpose = 'sha256 before saving'
  const hashes = await remember({ path, cacheDir, purpose }, () => hashesBeforeSaving(path))
  return hashes.includes(sha256)
}

/** Why a file fails its pin, as the end of a sentence. */
export function describeMismatch(path: string, file: DataFile): string {
  const head = readBytes(path, 0, HEAD_BYTES)
  const isJsonOrCsv = /\.(?:jsonl?|csv)$/.test(file.path)
  const problem = describeImpostor(head) ?? (isJsonOrCsv && describeBinary(head))
  if (problem) return problem
  const { size } = statFile(path)
  if (file.bytes !== undefined && size < file.bytes) {
    return `is cut short or was edited: it has ${size} of ${file.bytes} bytes.`
  }
  return `(${formatBytes(size)}) is not the pinned file, whose sha256 is ${file.sha256}.`
}

/** The hashes that the text would have as plain UTF-8, with each usual line end and ending. */
async function hashesBeforeSaving(path: string): Promise<string[]> {
  const decoder = new TextDecoder(encodingOf(readBytes(path, 0, HEAD_BYTES)).name)
  const forms = ['$&', '\n', '\r\n'].map((lineEnd) => ({ lineEnd, hash: createHash('sha256') }))
  let held = ''
  for await (const chunk of createReadStream(path, STREAM_OPTIONS)) {
    const text = held + decoder.decode(chunk, { stream: true })
    const body = text.trimEnd()
    held = text.slice(body.length, body.length + MAX_TRAILING_CHARACTERS)
    for (const { lineEnd, hash } of forms) hash.update(body.replace(/\r?\n/g, lineEnd))
  }
  const endings = ['', '\n', '\r\n', held, held.replaceAll('\r', '')]
  return forms.flatMap(({ hash }) => endings.map((end) => hash.copy().update(end).digest('hex')))
}
