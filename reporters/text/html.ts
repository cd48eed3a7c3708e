import type { Table } from './plain.ts'

/** Markup that is safe to put in a page. Only `html` and `trusted` make it. */
export interface Html {
  readonly markup: string
}

export type Content = Html | string | number | false | null | undefined | readonly Content[]

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
}
// A report may be printed to a terminal, and a bidi override would reverse our own text too.
const CONTROL_AND_BIDI = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

function markupOf(content: Content): string {
  if (content === false || content === null || content === undefined) return ''
  if (typeof content === 'object') {
    return 'markup' in content ? content.markup : content.map(markupOf).join('')
  }
  return String(content)
    .replace(CONTROL_AND_BIDI, '')
    .replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character)
    .replace(/(?<=#)#(?=(?:vso)?\[)|(?<=^\s*:):/gm, (character) => `&#${character.charCodeAt(0)};`)
}

/** A template in which every string is escaped. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return trusted(parts.map((part, at) => part + markupOf(contents[at])).join(''))
}

/** For the project's own markup only. */
export function trusted(markup: string): Html {
  return { markup }
}

export function htmlTable(caption: string, { head, rows, textColumns = 1, links }: Table): Content {
  if (rows.length === 0) return null
  const kind = (column: number): string => (column < textColumns ? 'words' : 'number')
  const heads = head.map(
    (cell, column) => html`<th scope="col" class="${kind(column)}">${cell}</th>`,
  )
  const body = rows.map((texts, row) => {
    const [name, ...cells] = texts.map((text, column) =>
      column === links?.column ? html`<a href="${links.hrefs[row]}">${text}</a>` : text,
    )
    const data = cells.map((cell, at) => html`<td class="${kind(at + 1)}">${cell}</td>`)
    return html`<tr><th scope="row" class="words">${name}</th>${data}</tr>`
  })
  // A table that scrolls sideways on a phone must be reachable by keyboard.
  return html`<div class="table" role="region" aria-label="${caption}" tabindex="0">
    <table><thead><tr>${heads}</tr></thead><tbody>${body}</tbody></table>
  </div>`
}
