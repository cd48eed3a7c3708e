import type { MetricSpec } from '../../src/contract/record.ts'
import type { Interval, Measurement } from '../../src/contract/summary.ts'
import { axisOf, intervalCell, shareOf } from '../content/metrics.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { formatValue } from '../text/plain.ts'

export interface Bar {
  label: string
  /** Small print below the label. */
  remark: Content
  measurement: Measurement
  href?: string
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(2)}%`
}

export function track({ value, interval }: Measurement, axis: Interval): Html {
  const fill =
    value !== null && html`<i class="fill" style="width:${percent(shareOf(value, axis))}"></i>`
  return html`<span class="track" aria-hidden="true">${fill}${whisker(interval, axis)}</span>`
}

export function whisker(interval: Interval | null, axis: Interval): Content {
  if (!interval) return null
  const [left, right] = [shareOf(interval[0], axis), 1 - shareOf(interval[1], axis)]
  return html`<i class="whisker" style="left:${percent(left)};right:${percent(right)}"></i>`
}

export function barRow(bar: Omit<Bar, 'measurement'>, shape: Html, [value, below]: string[]): Html {
  // A name such as `event_ordering` should wrap between its words.
  const name = bar.label.split(/(?<=_)(?=\w)/).map((part) => html`${part}<wbr>`)
  const label = bar.href ? html`<a href="${bar.href}">${name}</a>` : name
  return html`<li>
    <span class="label">${label}<small>${bar.remark}</small></span>
    ${shape}
    <span class="value">${value}<small>${below}</small></span>
  </li>`
}

/** A bar per measurement, with its interval as a whisker. */
export function barChart(bars: Bar[], spec: MetricSpec): Html {
  const axis = axisOf(
    spec,
    bars.map((bar) => bar.measurement),
  )
  const rows = bars.map(({ measurement, ...bar }) =>
    barRow(bar, track(measurement, axis), [
      formatValue(measurement.value, spec),
      intervalCell(measurement, spec),
    ]),
  )
  return html`<ul class="bars">${rows}</ul>`
}
