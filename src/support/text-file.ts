import { readFileSync } from 'node:fs'
import { explaining, formatBytes, MEGABYTE, statFile } from './disk.ts'
import { decode, HEAD_BYTES, textEncoding } from './encoding.ts'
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
