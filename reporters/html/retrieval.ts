import type { Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import {
  BREAKDOWN_KEY,
  breakdownTable,
  CURVE_KEY,
  CURVE_TITLE,
  curveTable,
  depthTable,
  describeProbe,
  type LabelledCurve,
  probeAdvice,
} from '../content/retrieval.ts'
import { type Content, html, htmlTable } from '../text/html.ts'
import { formatValue } from '../text/plain.ts'
import { card, hint } from './document.ts'
import { evenTicks, lineChart } from './line-chart.ts'

/** A run's curve, its recall by kind of evidence, and what deeper searches found. */
export function retrievalCards(summary: Summary): Content {
  if (!summary.retrieval) return null
  const depths = htmlTable('Deeper searches', depthTable(summary))
  return html`<div class="columns">
      ${curveCard([{ label: summary.adapter, curve: summary.retrieval.curve }])}
      ${card(
        'Recall by kind of evidence',
        hint(BREAKDOWN_KEY),
        htmlTable('Recall by kind of evidence', breakdownTable(summary)),
        probeAdvice(summary).map(hint),
      )}
    </div>
    ${card('What a deeper search would find', describeProbe(summary).map(hint), depths)}`
}

/** Each run's recall against context tokens, on a logarithmic axis. */
export function curveCard(curves: LabelledCurve[]): Content {
  const drawn = curves.filter(({ curve }) => curve.length > 1)
  if (drawn.length === 0) return null
  const longest = Math.max(...drawn.map(({ curve }) => curve.at(-1)?.tokens ?? 0))
  const decades = Math.ceil(Math.log10(longest)) - 1
  const xOf = (tokens: number): number => (Math.log10(tokens) - 1) / decades
  const chart = lineChart({
    description: `${CURVE_TITLE}. The table below has the values.`,
    caption: 'Context budget in tokens (logarithmic)',
    columns: Array.from({ length: decades + 1 }, (_, decade) => ({
      at: decade / decades,
      text: formatCount(10 ** (decade + 1)),
    })),
    rows: evenTicks(100, (value) => `${value}%`),
    lines: drawn.map(({ label, curve }) => ({
      label,
      points: curve.map(({ tokens, recall }, at) => ({
        x: xOf(tokens),
        y: recall,
        title: at === curve.length - 1 ? `${formatValue(recall)} with all hits` : undefined,
      })),
    })),
  })
  const table = htmlTable(CURVE_TITLE, curveTable('Tokens', drawn))
  return card(CURVE_TITLE, hint(CURVE_KEY), chart, table)
}
