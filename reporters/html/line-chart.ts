import { type Content, html } from '../text/html.ts'
import { percent } from './bars.ts'

// As many as lines.css has.
const COLOURS = 8

/** `at` is a share of the plot, from its left or its bottom. */
export interface Tick {
  at: number
  text: string
}

export interface Line {
  label: string
  /** Shares of the plot. A point with a title is marked. */
  points: { x: number; y: number; title?: string }[]
}

export interface LineChart {
  /** For readers who cannot see it. */
  description: string
  caption: string
  columns: Tick[]
  rows: Tick[]
  lines: Line[]
}

/** Positions are percentages, so text keeps its size at any width. */
export function lineChart({ description, caption, columns, rows, lines }: LineChart): Content {
  if (lines.every(({ points }) => points.length === 0)) return null
  const grid = [
    rows.map(({ at, text }) => {
      const y = percent(1 - at)
      return html`<line x1="0" x2="100%" y1="${y}" y2="${y}"/>
        <text x="-12" y="${y}" dy="4" text-anchor="end">${text}</text>`
    }),
    columns.map(({ at, text }) => {
      const x = percent(at)
      return html`<line x1="${x}" x2="${x}" y1="0" y2="100%"/>
        <text x="${x}" y="100%" dy="22" text-anchor="middle">${text}</text>`
    }),
  ]
  const legend = lines.map(
    ({ label }, at) => html`<li><i class="swatch series-${at % COLOURS}"></i>${label}</li>`,
  )
  return html`${lines.length > 1 && html`<ul class="legend">${legend}</ul>`}
    <figure class="lines">
      <svg role="img" aria-label="${description}"><g class="grid">${grid}</g>${lines.map(series)}</svg>
      <figcaption>${caption}</figcaption>
    </figure>`
}

function series({ label, points }: Line, at: number): Content {
  const shapes = points.map(({ x, y, title }, place) => {
    const from = points[place - 1]
    const [left, top] = [percent(x), percent(1 - y)]
    return [
      from &&
        html`<line x1="${percent(from.x)}" y1="${percent(1 - from.y)}" x2="${left}" y2="${top}"/>`,
      title &&
        html`<circle cx="${left}" cy="${top}" r="3"><title>${label}: ${title}</title></circle>`,
    ]
  })
  return html`<g class="series series-${at % COLOURS}"><title>${label}</title>${shapes}</g>`
}

/** Five even ticks from 0 to `high`. */
export function evenTicks(high: number, format: (value: number) => string): Tick[] {
  return [0, 0.25, 0.5, 0.75, 1].map((at) => ({ at, text: at === 0 ? '0' : format(at * high) }))
}
