import { messageOf, UserError } from '../support/errors.ts'
import { oneLine, shorten } from '../support/terminal-text.ts'
import { readText } from '../support/text-file.ts'

const DELIMITERS = [',', ';', '\t']
const MAX_TITLE_LINES = 20

export type CsvRow = Record<string, string>

/**
 * The data rows by column name. Takes the titles, delimiters and empty rows that spreadsheets
 * write. `expected` are column names, by which the header is told from a title above it.
 */
export async function readCsv(path: string, expected: readonly string[] = []): Promise<CsvRow[]> {
  return parseCsv(path, readText(path), expected)
}

/** As `readCsv`, from the file's text. */
export async function parseCsv(
  path: string,
  whole: string,
  expected: readonly string[],
): Promise<CsvRow[]> {
  const [hint = '', hinted] = /^\s*sep=(.)\n/i.exec(whole) ?? []
  const start = hint.length + headerOffset(whole.slice(hint.length), expected)
  const text = whole.slice(start)
  // Blank lines take the title's place, so that messages give the file's own line numbers.
  const blanks = whole.slice(0, start).replace(/[^\n]/g, '')
  const { parse } = await import('csv-parse/sync')
  let rows: CsvRow[]
  try {
    rows = parse<CsvRow>(blanks + text, {
      delimiter: hinted ?? delimiterOf(text),
      columns: checkHeader,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
      // Lets a line of spaces count as empty. Any other short line is still refused.
      relax_column_count_less: true,
      on_record(row, { error }) {
        if (error) throw error
        return row
      },
    })
  } catch (cause) {
    throw new UserError(
      `${path} is not valid CSV (${shorten(oneLine(messageOf(cause)), 200)}). ` +
        'It needs a header that names its columns. If it is cut short, download it again; ' +
        'otherwise repair that line.',
      { cause },
    )
  }
  if (rows.length > 0) return rows
  throw new UserError(`${path} holds no rows below its header. Download it again, or add some.`)
}

/** A column's name, whatever its case and punctuation. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s"_-]/g, '')
}

/** The header is the first of the lines with the most expected names. */
function headerOffset(text: string, expected: readonly string[]): number {
  const names = new Set(expected.map(plainName))
  let offset = text.length - text.trimStart().length
  // A header may start with a tab, where its first column has no name.
  offset = text.lastIndexOf('\n', offset) + 1
  let best = { offset, count: 0 }
  for (const line of text.slice(offset).split('\n', MAX_TITLE_LINES + 1)) {
    const cells = line.split(delimiterOf(line)).map(plainName)
    const count = new Set(cells.filter((cell) => names.has(cell))).size
    if (count > best.count) best = { offset, count }
    offset += line.length + 1
  }
  return best.offset
}

function delimiterOf(text: string): string {
  const [header = ''] = text.split('\n', 1)
  const columnCount = (delimiter: string): number => header.split(delimiter).length
  return DELIMITERS.reduce((best, next) => (columnCount(next) > columnCount(best) ? next : best))
}

function checkHeader(header: string[]): string[] {
  const names = header.map((name) => name.trim())
  const seen = new Set<string>()
  for (const name of names.filter(Boolean)) {
    if (seen.has(name)) throw new Error(`the column "${name}" appears twice in the header`)
    seen.add(name)
  }
  return names
}
