import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { parseCsv, plainName } from '../../src/data/csv.ts'
import { parseItems } from '../../src/data/items.ts'
import { explaining, formatBytes, MEGABYTE, statFile } from '../../src/support/disk.ts'
import { messageOf, UserError } from '../../src/support/errors.ts'
import { decodeText, HEAD_BYTES, textEncoding } from '../../src/support/text-file.ts'

/** A result file is often one JSON value, which must fit in a string. */
const MAX_FILE_BYTES = 500 * MEGABYTE
const MAX_FIELDS_SHOWN = 20

export type Fields = Record<string, unknown>

export interface Row {
  /** A nested object's fields have dotted names, as in `meta.sample_id`. */
  fields: Fields
  /** The file and the row, for messages. */
  place: string
  /** The same for the rows of one list. */
  list: string
  /** The keys that lead to the row, and the fields of the objects around it. */
  keys: string[]
  around: Fields
}

/** Rows from a file that another tool or a person wrote. */
export interface Table {
  path: string
  rows: Row[]
  /** Of every field that a row has. */
  names: string[]
}

export interface Layout {
  /** Usual column names, which tell a CSV file's header from a title. */
  columns: readonly string[]
  isRow(object: Fields): boolean
  /** The rows in an item of a format that is known by name. */
  rowsOf?(item: Fields, place: string): Fields[] | undefined
}

/** Reads JSON, JSONL or CSV, gzipped or not, and finds the rows however deep they lie. */
export async function readTable(path: string, layout: Layout): Promise<Table> {
  const bytes = readUnpacked(path)
  const items = isJson(path, bytes)
    ? await parseItems(path, bytes)
    : await parseCsv(path, decodeText(path, bytes), layout.columns)
  const rows = items.flatMap((item, index): Row[] => {
    const top = { place: `${path}, row ${index + 1}`, list: path, keys: [], around: {} }
    const known = isObject(item) && layout.rowsOf?.(item, `${path}, item ${index + 1}`)
    if (known) return known.map((row) => ({ ...top, fields: flatten(row) }))
    const route = items.length > 1 || Array.isArray(item) ? `[${index}]` : ''
    const found = rowsIn(item, route, top, { path, ...layout })
    // An item without rows is kept as one, so that messages can say what it lacks.
    return found.length > 0 || !isObject(item) ? found : [{ ...top, fields: flatten(item) }]
  })
  return { path, rows, names: [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))] }
}

function readUnpacked(path: string): Buffer {
  const limit = `the limit is ${formatBytes(MAX_FILE_BYTES)}`
  const { size } = statFile(path)
  if (size > MAX_FILE_BYTES)
    throw new UserError(`${path} has ${formatBytes(size)}; ${limit}. Split the file.`)
  const bytes = explaining(path, () => readFileSync(path))
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES })
  } catch (cause) {
    const problem =
      cause instanceof RangeError
        ? `is too large when unpacked; ${limit}. Split the file.`
        : `cannot be unpacked (${messageOf(cause)}). Download it again.`
    throw new UserError(`${path} ${problem}`, { cause })
  }
}

function isJson(path: string, bytes: Buffer): boolean {
  if (/\.[ct]sv(?:\.gz)?$/i.test(path)) return false
  if (/\.(?:jsonl?|ndjson)(?:\.gz)?$/i.test(path)) return true
  const head = bytes.subarray(0, HEAD_BYTES)
  return /^[\s[]*(?:\{|$)/.test(new TextDecoder(textEncoding(path, head).name).decode(head))
}

function rowsIn(
  value: unknown,
  route: string,
  at: Omit<Row, 'fields'>,
  file: Layout & { path: string },
): Row[] {
  // A file's own settings may have a `query` too, so its outermost object is searched first.
  if (route !== '' && isObject(value) && file.isRow(value))
    return [{ ...at, fields: flatten(value) }]
  if (typeof value !== 'object' || value === null) return []
  const list = `${file.path}, ${route}`
  const isList = Array.isArray(value)
  const around = isList ? at.around : { ...at.around, ...plainFields(value) }
  return Object.entries(value).flatMap(([key, child]) => {
    const next = isList ? `${route}[${key}]` : [route, key].filter(Boolean).join('.')
    const keys = isList ? at.keys : [...at.keys, key]
    return rowsIn(child, next, { place: `${file.path}, ${next}`, list, keys, around }, file)
  })
}

function plainFields(object: object): Fields {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => typeof value !== 'object'))
}

function flatten(object: Fields): Fields {
  const entriesOf = (inner: Fields, prefix: string): [string, unknown][] =>
    Object.entries(inner).flatMap(([key, value]) =>
      isObject(value) ? entriesOf(value, `${prefix}${key}.`) : [[prefix + key, value]],
    )
  return Object.fromEntries(entriesOf(object, ''))
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export interface Column {
  /** As the file spells it. */
  name: string
  /** `undefined` where the field is absent or `null`. */
  read(row: Row): unknown
}

/**
 * The first of `names` that any row has, whatever its case and punctuation. It is chosen once for
 * the file: a row that lacks its `hypothesis` must not fall back on a gold `answer` beside it.
 */
export function findColumn(table: Table, names: readonly string[]): Column | undefined {
  const keys = names
    .map((name) => table.names.filter((key) => plainName(key) === plainName(name)))
    .find((matches) => matches.length > 0)
  if (!keys?.[0]) return undefined
  return {
    name: keys[0],
    read: ({ fields }) => keys.map((key) => fields[key]).find((value) => value != null),
  }
}

export function requireColumn(table: Table, names: readonly string[], advice: string): Column {
  const column = findColumn(table, names)
  if (column) return column
  throw new UserError(
    `${table.path} has no field named ${names.join(' or ')}. It has: ${listNames(table.names)}. ` +
      `${advice} A CSV file needs a header that names the fields.`,
  )
}

export function listNames(names: readonly string[]): string {
  return names.filter(Boolean).slice(0, MAX_FIELDS_SHOWN).join(', ')
}
