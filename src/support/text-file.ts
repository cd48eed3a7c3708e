import { isUtf8 } from 'node:buffer'
import { readFileSync } from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { explaining, formatBytes, MEGABYTE, statFile } from './disk.ts'
import { UserError } from './errors.ts'

export const MAX_TEXT_BYTES = 256 * MEGABYTE
/** How much of a file's start shows what kind of file it is. */
export const HEAD_BYTES = 512

const SIGNATURES: [start: string, description: string][] = [
  ['\x1f\x8b', 'is compressed with gzip. Unpack it first.'],
  ['PK\x03\x04', 'is a ZIP archive or a workbook. Unpack it, or export it as UTF-8 text.'],
  ['PAR1\x15', 'is a Parquet file, where text was expected. Export it as JSON.'],
]

export interface Encoding {
  name: 'utf-8' | 'utf-16le' | 'utf-16be'
  bomBytes: number
}

/** A whole UTF-8 or UTF-16 file, without its byte order mark and with `\n` line ends. */
export function readText(path: string): string {
  const { size } = statFile(path)
  if (size > MAX_TEXT_BYTES) {
    throw new UserError(
      `${path} has ${formatBytes(size)}; the limit for this kind of file is ` +
        `${formatBytes(MAX_TEXT_BYTES)}. Check the path, or split the file.`,
    )
  }
  const bytes = explaining(path, () => readFileSync(path))
  return decodeText(path, bytes)
}

/** As `readText`, from the file's bytes. */
export function decodeText(path: string, bytes: Buffer): string {
  const encoding = textEncoding(path, bytes.subarray(0, HEAD_BYTES))
  return decode(bytes, encoding, path).replace(/\r\n?/g, '\n')
}

/** UTF-8, unless a byte order mark says otherwise. */
export function encodingOf(head: Buffer): Encoding {
  const name = getBOMEncoding(head)
  return name ? { name, bomBytes: name === 'utf-8' ? 3 : 2 } : { name: 'utf-8', bomBytes: 0 }
}

/** The encoding of a file that must be text. */
export function textEncoding(path: string, head: Buffer): Encoding {
  const problem = describeImpostor(head) ?? describeBinary(head)
  if (problem) throw new UserError(`${path} ${problem}`)
  return encodingOf(head)
}

/** Refuses bytes of a legacy code page, which would turn into other characters unnoticed. */
export function decode(bytes: Buffer, { name }: Encoding, path: string, firstLine = 1): string {
  if (name !== 'utf-8' || isUtf8(bytes)) return new TextDecoder(name).decode(bytes)
  const lines = bytes.toString('latin1').split('\n')
  const line = firstLine + lines.findIndex((text) => !isUtf8(Buffer.from(text, 'latin1')))
  throw new UserError(
    `${path}, line ${line}: the text is not UTF-8 (perhaps Windows-1252). Save the file as UTF-8.`,
  )
}

/** Says what a failed download or clone left in place of the data, as the end of a sentence. */
export function describeImpostor(head: Buffer): string | undefined {
  const start = startOf(head)
  if (start.startsWith('version https://git-lfs.')) {
    return 'is a Git LFS pointer, not the data. Run "git lfs pull", or download the file itself.'
  }
  if (/^<(?:!doctype html|html|head|body|!--)/i.test(start)) {
    return 'is an HTML page, not the data: probably an error or sign-in page. Download the raw file.'
  }
  return undefined
}

/** Says why a file cannot be read as text, as the end of a sentence. */
export function describeBinary(head: Buffer): string | undefined {
  const bytes = head.toString('latin1')
  const known = SIGNATURES.find(([start]) => bytes.startsWith(start))?.[1]
  if (known || !startOf(head).includes('\0')) return known
  return 'has zero bytes: it is UTF-16 without a byte order mark, UTF-32, or not text. Save it as UTF-8.'
}

function startOf(head: Buffer): string {
  return new TextDecoder(encodingOf(head).name).decode(head).trimStart()
}
