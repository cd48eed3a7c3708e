import { createHash } from 'node:crypto'
import { type Content, type Html, html, trusted } from '../text/html.ts'
import { type Page, readScript, readStyles } from './assets.ts'

export interface Frame {
  title: string
  /** Section ids and their names. */
  links: Record<string, string>
  /** Files of the page folder. */
  styles: string[]
  page: Page
}

/** The markup before and after a page's body. The page can load nothing from anywhere. */
export function frame({ title, links, styles, page }: Frame): [start: string, end: string] {
  const script = readScript(page)
  const hash = createHash('sha256').update(script).digest('base64')
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`
  const start = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${trusted(policy)}">
<title>${title} · memtrial</title>
<style>${trusted(readStyles(['base.css', 'charts.css', ...styles]))}</style>
</head>
<body>
<header class="bar">
  <a class="brand" href="#top">memtrial</a>
  <nav aria-label="Sections">
    ${Object.entries(links).map(([id, name]) => html`<a href="#${id}">${name}</a>`)}
  </nav>
  <button type="button" id="theme" aria-label="Dark theme" title="Light or dark">◐</button>
</header>
<main id="top">
`
  return [start.markup, `</main>\n<script type="module">${script}</script>\n</body>\n</html>\n`]
}

export function card(title: string, ...body: Content[]): Content {
  if (!body.flat().some(Boolean)) return null
  return html`<section class="card"><h2>${title}</h2>${body}</section>`
}

export function hint(text: string): Html {
  return html`<p class="hint">${text}</p>`
}

export function notice(tone: string, title: Content, items: Content[]): Html {
  const list = items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`
  return html`<div class="notice ${tone}"><p>${title}</p>${list}</div>`
}

/** One paragraph, so that the notes do not push the charts off the first screen. */
export function aboutScores(tone: string, notes: string[]): Content {
  return notes.length > 0 && notice(tone, html`<b>About these scores.</b> ${notes.join(' ')}`, [])
}

export function titleBlock(title: string, facts: string[], beside?: Content): Html {
  return html`<div class="heading"><h1>${title}</h1>${beside}</div>
    <ul class="facts">${facts.map((fact) => html`<li>${fact}</li>`)}</ul>`
}

/** A JSON array in a script element. Returns its length. */
export function* dataBlock<Item>(
  id: string,
  items: Iterable<Item>,
  write: (item: Item) => string | undefined,
): Generator<string, number> {
  let count = 0
  yield `\n<script type="application/json" id="${id}">[`
  for (const item of items) {
    const json = write(item)
    if (json === undefined) continue
    yield `${count === 0 ? '' : ','}\n${json}`
    count += 1
  }
  yield ']</script>\n'
  return count
}
