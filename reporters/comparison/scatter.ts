import type { Comparison } from '../../src/analysis/compare/types.ts'
import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import { axisOf, shareOf } from '../content/metrics.ts'
import { percent } from '../html/bars.ts'
import { type Content, html } from '../text/html.ts'
import { formatValue } from '../text/plain.ts'

const GRID_SHARES = [0, 0.25, 0.5, 0.75, 1]
const MAX_LABEL_LENGTH = 24

/** The metric against context tokens. Positions are percentages, so text keeps its size. */
export function scatter({ runs, metric }: Comparison): Content {
  const plotted = runs.filter((run) => run.value !== null && run.contextTokens !== null)
  if (plotted.length === 0) return null
  const ticks = tokenTicks(plotted.map((run) => run.contextTokens ?? 0))
  const axis = axisOf(metric, plotted)
  const xOf = (tokens: number): number => shareOnTicks(tokens, ticks)
  const yOf = (value: number): number => 1 - shareOf(value, axis)

  const rows = GRID_SHARES.map((share) => {
    const y = percent(1 - share)
    const text = formatValue(axis[0] + share * (axis[1] - axis[0]), metric).replace('.0%', '%')
    return html`<line x1="0" x2="100%" y1="${y}" y2="${y}"/>
      <text x="-12" y="${y}" dy="4" text-anchor="end">${text}</text>`
  })
  const columns = ticks.map((tokens) => {
    const x = percent(xOf(tokens))
    return html`<line x1="${x}" x2="${x}" y1="0" y2="100%"/>
      <text x="${x}" y="100%" dy="22" text-anchor="middle">${tickText(tokens)}</text>`
  })
  // The page's script moves labels that would cover each other.
  const points = plotted.map((run) => {
    const [x, y] = [xOf(run.contextTokens ?? 0), yOf(run.value ?? 0)]
    const [bottom, top] = run.interval?.map(yOf) ?? []
    const tokens = formatCount(run.contextTokens ?? 0)
    const onLeft = x > 0.6
    return html`<g class="point">
      <title>${run.label}: ${formatValue(run.value, metric)} with ${tokens} tokens</title>
      <line x1="${percent(x)}" x2="${percent(x)}"
        y1="${percent(bottom ?? y)}" y2="${percent(top ?? y)}"/>
      <path class="leader"/>
      <circle cx="${percent(x)}" cy="${percent(y)}" r="6"/>
      <text x="${percent(x)}" y="${percent(y)}" dx="${onLeft ? -10 : 10}"
        dominant-baseline="central" text-anchor="${onLeft ? 'end' : 'start'}">${shorten(run.label, MAX_LABEL_LENGTH)}</text>
    </g>`
  })
  return html`<figure class="scatter">
    <svg class="labelled" role="img" aria-label="${metric.name} against context tokens. The leaderboard has the values.">
      <g class="grid">${rows}${columns}</g>${points}
    </svg>
    <figcaption>Context tokens per question (logarithmic)</figcaption>
  </figure>`
}

/** Powers of ten around the values, after a 0 if some run passes on no context. */
function tokenTicks(values: number[]): number[] {
  const powers = values.filter((value) => value >= 1).map(Math.log10)
  const first = powers.length > 0 ? Math.floor(Math.min(...powers)) : 0
  const last = Math.max(first + 1, ...powers.map(Math.ceil))
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => 10 ** (first + at))
  return powers.length < values.length ? [0, ...ticks] : ticks
}

function shareOnTicks(tokens: number, ticks: number[]): number {
  if (tokens < 1) return 0
  const steps = ticks.length - 1
  return 1 - Math.log10((ticks[steps] ?? 1) / tokens) / steps
}

function tickText(tokens: number): string {
  if (tokens >= 1e6) return `${tokens / 1e6}M`
  return tokens >= 1000 ? `${tokens / 1000}k` : String(tokens)
}
