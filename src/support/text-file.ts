import { isUtf8 } from 'node:buffer'
import { readFileSync } from 'node:fs'
import { explaining, formatBytes, MEGABYTE, statFile } from './disk.ts'
import { UserError } from './errors.ts'

export const MAX_TEXT_BYTES = 256 * MEGABYTE

/** A whole UTF-8 or UTF-16 file, without its byte order mark and with `\n` line ends. */
export function readText(path: string): string {
  const { size } = statFile(path)
  if (size > MAX_TEXT_BYTES) {
    throw new UserError(
      `${path} has ${formatBytes(size)}; the limit for this kind of file is ` +
        `${formatBytes(MAX_TEXT_BYTES)}. Check the path, or split the file.`,
    )
  }
  return decodeText(
    path,
    explaining(path, () => readFileSync(path)),
  )
}

/** As `readText`, from the file's bytes. */
export function decodeText(path: string, bytes: Buffer): string {
  const encoding = textEncoding(path, bytes.subarray(0, HEAD_BYTES))
  return decode(bytes.subarray(encoding.bomBytes), encoding, path).replace(/\r\n?/g, '\n')
}

export interface Encoding {
  name: 'utf-8' | 'utf-16le' | 'utf-16be'
  bomBytes: number
}

/** How much of a file's start `detectEncoding` and `describeImpostor` need. */
export const HEAD_BYTES = 512

const SIGNATURES: [start: string, description: string][] = [
  ['\x1f\x8b', 'is compressed with gzip. Unpack it first.'],
  ['PK\x03\x04', 'is a ZIP archive or a workbook. Unpack it, or export it as UTF-8 text.'],
  ['PAR1\x15', 'is a Parquet file, where text was expected. Export it as JSON.'],
  ['\xff\xfe\0\0', 'is encoded as UTF-32. Save it as UTF-8.'],
  ['\0\0\xfe\xff', 'is encoded as UTF-32. Save it as UTF-8.'],
]

export function detectEncoding(head: Buffer): Encoding {
  const [first, second, third] = head
  if (first === 0xef && second === 0xbb && third === 0xbf) return { name: 'utf-8', bomBytes: 3 }
  if (first === 0xff && second === 0xfe) return { name: 'utf-16le', bomBytes: 2 }
  if (first === 0xfe && second === 0xff) return { name: 'utf-16be', bomBytes: 2 }
  // Without a mark, UTF-16 shows in the zero half of the first (ASCII) character.
  if (first && second === 0) return { name: 'utf-16le', bomBytes: 0 }
  if (first === 0 && second) return { name: 'utf-16be', bomBytes: 0 }
  return { name: 'utf-8', bomBytes: 0 }
}

/** Says what a failed download or clone left in place of the data, as the end of a sentence. */
export function describeImpostor(head: Buffer): string | undefined {
  const start = new TextDecoder(detectEncoding(head).name).decode(head).trimStart()
  if (start.startsWith('version https://git-lfs.')) {
    return 'is a Git LFS pointer, not the data. Run "git lfs pull", or download the file itself.'
  }
  if (/^<(?:!doctype html|html|head|body|!--)/i.test(start)) {
    return 'is an HTML page, not the data: probably an error or sign-in page. Download the raw file.'
  }
  return undefined
}

/** The encoding of a file that must be text. */
export function textEncoding(path: string, head: Buffer): Encoding {
  const bytes = head.toString('latin1')
  const problem =
    SIGNATURES.find(([start]) => bytes.startsWith(start))?.[1] ?? describeImpostor(head)
  if (problem) throw new UserError(`${path} ${problem}`)
  return detectEncoding(head)
}

/** Refuses bytes of a legacy code page, which would turn into other characters unnoticed. */
export function decode(bytes: Buffer, encoding: Encoding, path: string, firstLine = 1): string {
  if (encoding.name !== 'utf-8') return new TextDecoder(encoding.name).decode(bytes)
  if (isUtf8(bytes)) return bytes.toString()
  const lines = bytes.toString('latin1').split('\n')
  const line = firstLine + lines.findIndex((text) => !isUtf8(Buffer.from(text, 'latin1')))
  throw new UserError(
    `${path}, line ${line}: the text is not UTF-8 (perhaps Windows-1252). Save the file as UTF-8.`,
  )
}
