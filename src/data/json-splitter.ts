import { formatBytes, MEGABYTE } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'

export const MAX_ITEM_BYTES = 128 * MEGABYTE
export const MAX_JSON_DEPTH = 100

/** Where an item lies, in code units from the start of the text. */
export interface Span {
  start: number
  end: number
  line: number
}

export interface JsonSplitter {
  /** The items that end within this chunk. */
  push(units: Uint8Array | Uint16Array): Span[]
  end(): void
}

const LINE_FEED = 0x0a
const SPACE = 0x20
const QUOTE = 0x22
const COMMA = 0x2c
const OPEN_BRACKET = 0x5b
const BACKSLASH = 0x5c
const CLOSE_BRACKET = 0x5d
const OPEN_BRACE = 0x7b
const CLOSE_BRACE = 0x7d

/**
 * Finds the items of a JSON array, of JSONL or of one bare object. It only counts brackets and
 * leaves the parsing to `JSON.parse`, which gives byte offsets for an index at native speed.
 */
export function createJsonSplitter(path: string, maxItemBytes = MAX_ITEM_BYTES): JsonSplitter {
  let offset = 0
  let line = 1
  let depth = 0
  let inArray = false
  let inString = false
  let skip = 0
  let item = { start: 0, line: 1 }

  function fail(atLine: number, problem: string): never {
    throw new UserError(`${path}, line ${atLine}: ${problem}`)
  }

  function betweenItems(unit: number, position: number): void {
    if (unit === OPEN_BRACE || (unit === OPEN_BRACKET && inArray)) {
      item = { start: position, line }
      depth = 1
    } else if (unit === OPEN_BRACKET || (unit === CLOSE_BRACKET && inArray)) {
      inArray = !inArray
    } else if (unit !== COMMA && (unit > SPACE || unit === 0)) {
      const found = unit < 0x7f ? JSON.stringify(String.fromCharCode(unit)) : 'other text'
      fail(
        line,
        `found ${found} where an object should start. ` +
          'The file must hold a JSON array of objects, or one object per line (JSONL).',
      )
    }
  }

  /** The position of the closing quote, or one at or past the end of the chunk. */
  function skipString(units: Uint8Array | Uint16Array, from: number): number {
    let at = from
    for (; at < units.length; at++) {
      const unit = units[at]
      if (unit === QUOTE) break
      if (unit === BACKSLASH) at++
      else if (unit === LINE_FEED) {
        fail(line, 'a string is not closed. Add the missing quote, or write a line break as \\n.')
      }
    }
    return at
  }

  function checkSize(end: number, unitBytes: number): void {
    if ((end - item.start) * unitBytes <= maxItemBytes) return
    fail(
      item.line,
      `the item that starts here passes the limit of ${formatBytes(maxItemBytes)}. ` +
        'Look for a missing bracket, or split the item.',
    )
  }

  function push(units: Uint8Array | Uint16Array): Span[] {
    const spans: Span[] = []
    let at = skip
    for (; at < units.length; at++) {
      if (inString) {
        at = skipString(units, at)
        if (at >= units.length) break
        inString = false
        continue
      }
      const unit = units[at] as number
      if (unit === LINE_FEED) line++
      else if (depth === 0) betweenItems(unit, offset + at)
      else if (unit === QUOTE) inString = true
      else if (unit === OPEN_BRACE || unit === OPEN_BRACKET) {
        if (++depth > MAX_JSON_DEPTH) {
          fail(line, `nested deeper than the limit of ${MAX_JSON_DEPTH} levels. Flatten the data.`)
        }
      } else if ((unit === CLOSE_BRACE || unit === CLOSE_BRACKET) && --depth === 0) {
        checkSize(offset + at + 1, units.BYTES_PER_ELEMENT)
        spans.push({ ...item, end: offset + at + 1 })
      }
    }
    // A backslash at the end of a chunk escapes the first unit of the next.
    skip = at - units.length
    offset += units.length
    if (depth > 0) checkSize(offset, units.BYTES_PER_ELEMENT)
    return spans
  }

  function end(): void {
    const cure = 'It is cut short or lacks a bracket: download it again, or repair it.'
    if (depth > 0) fail(item.line, `the file ends inside the item that starts here. ${cure}`)
    if (inArray) fail(line, `the file ends before its closing "]". ${cure}`)
  }

  return { push, end }
}
