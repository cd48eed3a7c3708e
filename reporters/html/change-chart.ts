import type { CategoryChange } from '../../src/analysis/compare/types.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Interval } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { toneOf } from '../content/changes.ts'
import { shareOf } from '../content/metrics.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { formatChange, formatChangeInterval, formatValue } from '../text/plain.ts'
import { barRow, percent, whisker } from './bars.ts'
import { hint } from './document.ts'

const KEY = 'With 95% intervals. A bar is grey where its interval includes zero.'

/** A bar per category, from zero in the middle. `place` is what its links to questions share. */
export function changeChart(
  changes: CategoryChange[],
  spec: MetricSpec,
  place: Record<string, string> = {},
): Content {
  if (changes.length === 0) return null
  const ends = changes.flatMap(({ difference, interval }) => interval ?? [difference])
  const reach = Math.max(...ends.map(Math.abs)) || 1

  const rows = changes.map((change) => {
    const { name, before, after, difference, interval } = change
    const flips = (verdict: string, count: number): Content => {
      const address = new URLSearchParams({ ...place, verdict, group: name }).toString()
      return count > 0 && html` · <a href="#${address}">${formatCount(count)} ${verdict}</a>`
    }
    const values = `${formatValue(before, spec)} → ${formatValue(after, spec)}`
    return barRow(
      {
        label: name,
        remark: [values, flips('worse', change.lost), flips('better', change.gained)],
      },
      changeTrack(change, spec, [-reach, reach]),
      [formatChange(difference, spec), formatChangeInterval(interval, spec)],
    )
  })
  return [hint(KEY), html`<ul class="bars">${rows}</ul>`]
}

function changeTrack(change: CategoryChange, spec: MetricSpec, axis: Interval): Html {
  const end = shareOf(change.difference, axis)
  const style = `left:${percent(Math.min(end, 0.5))};width:${percent(Math.abs(end - 0.5))}`
  return html`<span class="track centred" aria-hidden="true">
    <i class="fill ${toneOf(change, spec)}" style="${style}"></i>${whisker(change.interval, axis)}
  </span>`
}
