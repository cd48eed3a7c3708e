import { createHash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import type { z } from 'zod'
import { readBytes, statFile } from '../support/disk.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { canonicalJson } from '../support/hash.ts'
import { keysOf } from '../support/parse-options.ts'
import { oneLine, shorten } from '../support/terminal-text.ts'
import { decode, type Encoding, HEAD_BYTES, textEncoding } from '../support/text-file.ts'
import { type DateReading, inSettledOrder } from './date-order.ts'
import { createJsonSplitter, type Span } from './json-splitter.ts'
import { remember, stampOf } from './remember.ts'
import { checkShape } from './shape.ts'

const CHUNK_BYTES = 1 << 20

export interface Items<Item> {
  /** Of the checked items: the same for any encoding, layout, key order and spelling. */
  hash: string
  items: Item[]
}

export interface IndexOptions<Schema extends z.ZodType, Entry> {
  path: string
  cacheDir: string
  schema: Schema
  /** Change it whenever `schema` or `describe` changes. */
  version: number | string
  /** The small JSON value that the index keeps of an item. */
  describe(item: z.output<Schema>, position: number): Entry
}

export interface ItemIndex<Item, Entry> {
  hash: string
  entries: Entry[]
  /** Parses one item again. */
  read(position: number): Item
}

interface JsonFile {
  path: string
  encoding: Encoding
  unitBytes: number
  read(start: number, length: number): Buffer
  maxItemBytes?: number
}

/** Every item of a JSON array, a JSONL file or a file of one object. `schema` is for one item. */
export async function readItems<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): Promise<Items<z.output<Schema>>> {
  const { hash, entries } = await scan(openJson(path), schema, (item) => item)
  return { hash, items: entries }
}

/** As `readItems`, unchecked and from the file's bytes, of which one item may take up all. */
export async function parseItems(path: string, bytes: Buffer): Promise<unknown[]> {
  const read = (start: number, length: number): Buffer =>
    Buffer.from(bytes.subarray(start, start + length))
  const items: unknown[] = []
  const file = { ...jsonFile(path, read), maxItemBytes: bytes.length }
  await visitItems(file, (item) => items.push(item))
  return items
}

/** As `readItems`, holding one item at a time. The file is scanned again only when it changes. */
export async function indexItems<Schema extends z.ZodType, Entry>(
  options: IndexOptions<Schema, Entry>,
): Promise<ItemIndex<z.output<Schema>, Entry>> {
  const { path, cacheDir, schema, version, describe } = options
  const file = openJson(path)
  const stamp = stampOf(path)
  const purpose = ['items', version, keysOf(schema)]
  const { hash, entries, spans, order } = await remember({ path, cacheDir, purpose }, () =>
    scan(file, schema, describe),
  )

  function read(position: number): z.output<Schema> {
    const span = spans[position]
    if (!span) throw new RangeError(`${path} has no item at position ${position}.`)
    if (stampOf(path) !== stamp) {
      throw new UserError(`${path} changed while it was in use. Run again.`)
    }
    return checkShape(schema, parseItem(file, span), placeOf(file, span, position), { order })
  }

  return { hash, entries, read }
}

function openJson(path: string): JsonFile {
  statFile(path)
  return jsonFile(path, (start, length) => readBytes(path, start, length))
}

function jsonFile(path: string, read: JsonFile['read']): JsonFile {
  const encoding = textEncoding(path, read(0, HEAD_BYTES))
  return { path, encoding, unitBytes: encoding.name === 'utf-8' ? 1 : 2, read }
}

/** Checks, hashes and describes every item. */
function scan<Schema extends z.ZodType, Entry>(
  file: JsonFile,
  schema: Schema,
  describe: (item: z.output<Schema>, position: number) => Entry,
): Promise<{ hash: string; entries: Entry[]; spans: Span[]; order: DateReading['order'] }> {
  return inSettledOrder(async (dates) => {
    const hash = createHash('sha256')
    const entries: Entry[] = []
    const spans: Span[] = []
    await visitItems(file, (value, span) => {
      const item = checkShape(schema, value, placeOf(file, span, spans.length), dates)
      hash.update(canonicalJson(item))
      entries.push(describe(item, spans.length))
      spans.push(span)
    })
    return { hash: hash.digest('hex'), entries, spans, order: dates.order }
  })
}

async function visitItems(
  file: JsonFile,
  visit: (item: unknown, span: Span) => void,
): Promise<void> {
  const splitter = createJsonSplitter(file.path, file.maxItemBytes)
  let count = 0
  for (let offset = file.encoding.bomBytes; ; offset += CHUNK_BYTES) {
    const chunk = file.read(offset, CHUNK_BYTES)
    for (const span of splitter.push(codeUnits(chunk, file.encoding))) {
      visit(parseItem(file, span), span)
      count++
    }
    if (chunk.length < CHUNK_BYTES) break
    // A long scan must not hold up Ctrl-C or the progress line.
    await setImmediate()
  }
  splitter.end()
  if (count === 0)
    throw new UserError(`${file.path} holds no items. Download it again, or add some.`)
}

function codeUnits(chunk: Buffer, encoding: Encoding): Uint8Array | Uint16Array {
  if (encoding.name === 'utf-8') return chunk
  const length = Math.floor(chunk.length / 2)
  if (encoding.name === 'utf-16be') chunk.subarray(0, length * 2).swap16()
  return new Uint16Array(chunk.buffer, chunk.byteOffset, length)
}

function parseItem({ path, encoding, unitBytes, read }: JsonFile, span: Span): unknown {
  const start = encoding.bomBytes + span.start * unitBytes
  const bytes = read(start, (span.end - span.start) * unitBytes)
  const text = decode(bytes, encoding, path, span.line)
  try {
    return JSON.parse(text)
  } catch (cause) {
    const [reason = '', position] = messageOf(cause).split(/ in JSON at position (\d+)/)
    const linesBefore = text.slice(0, Number(position ?? 0)).split('\n').length - 1
    // Some of V8's messages quote the fault in place of its position.
    const isExact = position !== undefined || !text.includes('\n')
    throw new UserError(
      `${path}, line ${span.line + linesBefore}${isExact ? '' : ' or below'}: not valid JSON (${shorten(oneLine(reason), 120)}). ` +
        'Repair it, or download the file again.',
      { cause },
    )
  }
}

function placeOf(file: JsonFile, span: Span, position: number): string {
  return `${file.path}, line ${span.line} (item ${position + 1})`
}
