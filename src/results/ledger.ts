import { closeSync, ftruncateSync, openSync, writeFileSync } from 'node:fs'
import { redactedJson } from '../support/redact.ts'
import { type Place, readLineAt, readLines } from './lines.ts'

/** A JSONL file that only grows, in which a later line replaces an earlier one with its key. */
export interface Ledger<Entry> {
  has(key: string): boolean
  get(key: string): Entry | undefined
  values(): Generator<Entry>
  /** On disk when it returns. A failed write leaves the file as it was. */
  put(...entries: Entry[]): void
  close(): void
}

/** Keeps only the lines' places in memory. What a crash has torn or garbled is dropped. */
export function openLedger<Entry>(path: string, keyOf: (entry: Entry) => string): Ledger<Entry> {
  const places = new Map<string, Place>()
  const file = openSync(path, 'a+')
  let size = 0
  for (const { text, start, end, torn } of readLines(path)) {
    if (torn) {
      truncate()
      break
    }
    size = end
    const entry = parseEntry<Entry>(text)
    if (entry) places.set(keyOf(entry), { start, end })
  }

  // Windows cannot truncate through a handle that appends.
  function truncate(): void {
    const writable = openSync(path, 'r+')
    ftruncateSync(writable, size)
    closeSync(writable)
  }

  function get(key: string): Entry | undefined {
    const place = places.get(key)
    return place && JSON.parse(readLineAt(file, place))
  }

  function put(...entries: Entry[]): void {
    const lines = entries.map((entry) => ({
      key: keyOf(entry),
      text: `${redactedJson(entry)}\n`,
    }))
    try {
      writeFileSync(file, lines.map(({ text }) => text).join(''))
    } catch (error) {
      truncate()
      throw error
    }
    for (const { key, text } of lines) {
      const start = size
      size += Buffer.byteLength(text)
      places.set(key, { start, end: size })
    }
  }

  function* values(): Generator<Entry> {
    for (const key of places.keys()) yield get(key) as Entry
  }

  return { has: (key) => places.has(key), get, values, put, close: () => closeSync(file) }
}

export function parseEntry<Entry>(text: string): Entry | undefined {
  try {
    const value = JSON.parse(text)
    return typeof value === 'object' && value !== null ? value : undefined
  } catch {
    return undefined
  }
}
