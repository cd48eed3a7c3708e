import { closeSync, existsSync, openSync, readSync } from 'node:fs'

const CHUNK_BYTES = 1 << 18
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
      const bytes = Buffer.concat([rest, chunk])
      let done = 0
      for (
        let at = bytes.indexOf(NEWLINE, rest.length);
        at >= 0;
        at = bytes.indexOf(NEWLINE, done)
      ) {
        const end = start + at + 1 - done
        yield { text: bytes.toString('utf8', done, at), start, end, torn: false }
        done = at + 1
        start = end
      }
      rest = bytes.subarray(done)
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
