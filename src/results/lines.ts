import { closeSync, existsSync, openSync, readSync } from 'node:fs'

const CHUNK_BYTES = 1 << 16
const NEWLINE = 10

/** Byte offsets; `end` lies after the line break. */
export interface Place {
  start: number
  end: number
}

export interface Line extends Place {
  text: string
  /** The file ends before the line's break, as after a crash. */
  torn: boolean
}

/** A file's lines from a byte offset on, holding one chunk at a time. A missing file has none. */
export function* readLines(path: string, from = 0): Generator<Line> {
  if (!existsSync(path)) return
  const file = openSync(path, 'r')
  try {
    let rest = Buffer.alloc(0)
    let start = from
    for (const chunk of readChunks(file, from)) {
      rest = Buffer.concat([rest, chunk])
      for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
        const end = start + at + 1
        yield { text: rest.toString('utf8', 0, at), start, end, torn: false }
        rest = rest.subarray(at + 1)
        start = end
      }
    }
    if (rest.length > 0)
      yield { text: rest.toString(), start, end: start + rest.length, torn: true }
  } finally {
    closeSync(file)
  }
}

/** Each chunk is overwritten by the next. */
function* readChunks(file: number, position: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
  for (;;) {
    const length = readSync(file, buffer, { position })
    if (length === 0) return
    position += length
    yield buffer.subarray(0, length)
  }
}

export function readLineAt(file: number, { start, end }: Place): string {
  const bytes = Buffer.allocUnsafe(end - start)
  readSync(file, bytes, { position: start })
  return bytes.toString()
}

export function* asLines(values: Iterable<unknown>): Generator<string> {
  for (const value of values) yield `${JSON.stringify(value)}\n`
}
