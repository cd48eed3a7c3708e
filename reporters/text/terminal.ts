import colors from 'picocolors'
import wrapAnsi from 'wrap-ansi'
import { oneLine, safeLines, shorten } from '../../src/support/terminal-text.ts'
import type { Table } from './plain.ts'

export const SCREEN_COLUMNS = 100
const MAX_CELL_LENGTH = 44
const INDENT = '  '

/** Wraps foreign text at spaces, and indents every line. */
export function paragraph(text: string, lead = ''): string[] {
  const width = SCREEN_COLUMNS - INDENT.length - lead.length
  const lines = wrapAnsi(oneLine(text), width).split('\n').filter(Boolean)
  // Wrapping can move a workflow command to the start of a line, where a runner would obey it.
  return lines.map(
    (line, at) => `${INDENT}${at === 0 ? lead : ' '.repeat(lead.length)}${oneLine(line)}`,
  )
}

export function footnote(text: string): string[] {
  return paragraph(text).map(colors.dim)
}

/** Keeps the text's own lines whole, since they may hold a command to paste. */
export function verbatim(text: string): string[] {
  const lines = text === '' ? [] : safeLines(text).split('\n')
  return lines.map((line) => `${INDENT}${line}`)
}

export function terminalTable({ head, rows, textColumns = 1 }: Table): string[] {
  if (rows.length === 0) return []
  const cells = [head, ...rows].map((row) =>
    row.map((cell) => shorten(oneLine(cell), MAX_CELL_LENGTH)),
  )
  const widths = head.map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  )
  return cells.map((row, at) => {
    const padded = widths.map((width, column) => {
      const cell = row[column] ?? ''
      return column < textColumns ? cell.padEnd(width) : cell.padStart(width)
    })
    const line = `${INDENT}${padded.join('  ').trimEnd()}`
    return at === 0 ? colors.dim(line) : line
  })
}

/** Joins the blocks that have lines, with a blank line between them. */
export function screen(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}
