import { markdownTable as layOutTable } from 'markdown-table'
import { oneLine } from '../../src/support/terminal-text.ts'
import type { Table } from './plain.ts'

const MARKUP = /[\\`*[\]|~]|\$(?![\d.]+(?:[\s,;)]|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu
const BLOCK_START = /^(?:[#+=-](?!\d)|\d+[.)](?= |$))/
// GitHub finds mentions, references, links and emoji after it has undone escapes. Only a
// character in between stops it, so these get an invisible word joiner.
const AUTOLINK = /@(?=[\w.-])|#(?=\d)|\bGH-(?=\d)|:(?=\/\/|[a-z_+-][\w+-]*:)|www(?=\.)/gi
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** Foreign text as one line of Markdown that shows as it was written, and notifies nobody. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(MARKUP, '\\$&')
    .replace(BLOCK_START, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`)
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? character)
    .replace(AUTOLINK, '$&&#8288;')
}

export function markdownTable({ head, rows, textColumns = 1, links }: Table): string {
  if (rows.length === 0) return ''
  // Some renderers undo the escapes in a link's text, so foreign text stays outside it.
  const body = rows.map((texts, row) =>
    texts
      .map(markdownText)
      .map((text, column) =>
        column === links?.column ? `${text} ([report](${links.hrefs[row]}))` : text,
      ),
  )
  const cells = [head.map(markdownText), ...body]
  const align = head.map((_, column) => (column < textColumns ? '' : 'right'))
  // Padding would count against GitHub's limit on the size of a comment.
  return layOutTable(cells, { align, alignDelimiters: false })
}

export function markdownList(items: string[]): string {
  return items.map((item) => `- ${markdownText(item)}`).join('\n')
}

/** Each line must start with text of ours, so that none can close the fence. */
export function codeBlock(lines: string[]): string {
  return ['```text', ...lines.map(oneLine), '```'].join('\n')
}

export function joinBlocks(blocks: string[]): string {
  return blocks.filter(Boolean).join('\n\n')
}

/** Nothing, if there is no body. */
export function section(title: string, ...body: string[]): string {
  return body.some(Boolean) ? joinBlocks([`## ${title}`, ...body]) : ''
}

/** Nothing, if there is no body. */
export function folded(title: string, ...body: string[]): string {
  if (!body.some(Boolean)) return ''
  return joinBlocks([`<details><summary>${title}</summary>`, ...body, '</details>'])
}
