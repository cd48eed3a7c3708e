import type { PastRun } from '../../src/analysis/compare/history.ts'
import { rangeOf } from '../../src/analysis/stats/metric.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Interval, Measurement } from '../../src/contract/summary.ts'
import { commitCell } from '../content/changes.ts'
import { intervalCell, labelOf, shareOf } from '../content/metrics.ts'
import { percent } from '../html/bars.ts'
import { type Content, type Html, html } from '../text/html.ts'
import { formatValue } from '../text/plain.ts'
import type { Series } from './series.ts'

const COLOURS = 8
const MAX_DATES = 5
const MAX_LEGEND_ITEMS = 24
const ROUND_STEPS = [1, 2, 5, 10]
/** Beyond this many runs the dots shrink, so that they do not hide the lines. */
const CROWD = 60

interface Plot {
  spec: MetricSpec
  /** Shares of the plot, from its left and its top. */
  xOf(run: PastRun): number
  yOf(value: number): number
}

/** A metric over the runs, which stand side by side in the order of their start. */
export function trendChart(series: Series[], spec: MetricSpec, order: PastRun[]): Html {
  const plotted = new Set(series.flatMap(({ runs }) => runs))
  const runs = order.filter((run) => plotted.has(run))
  const positions = new Map(runs.map((run, at) => [run, (at + 0.5) / runs.length]))
  const ticks = ticksFor(
    runs.map((run) => measurementOf(run, spec)),
    spec,
  )
  const axis: Interval = [ticks[0] ?? 0, ticks.at(-1) ?? 1]
  const plot: Plot = {
    spec,
    xOf: (run) => positions.get(run) ?? 0,
    yOf: (value) => 1 - shareOf(value, axis),
  }

  const rows = ticks.map((tick) => {
    const y = percent(plot.yOf(tick))
    return html`<line x1="0" x2="100%" y1="${y}" y2="${y}"/>
      <text x="-10" y="${y}" dy="4" text-anchor="end">${formatValue(tick, spec).replace('.0%', '%')}</text>`
  })
  const stride = Math.ceil(runs.length / MAX_DATES)
  const dates = runs
    .filter((_, at) => at % stride === Math.floor(stride / 2))
    .map((run) => {
      const x = percent(plot.xOf(run))
      const { git, startedAt } = run.manifest
      return html`<text class="date" y="100%" text-anchor="middle">
        <tspan x="${x}" dy="20">${startedAt.slice(5, 10)}</tspan>
        <tspan x="${x}" dy="15">${git && commitCell(git)}</tspan></text>`
    })
  return html`<svg class="${runs.length > CROWD && 'crowded'}" role="img"
      aria-label="${labelOf(spec)} over time. The list of runs has the values.">
      <g class="grid">${rows}${dates}</g>${series.map((each, at) => line(each, at, plot))}
    </svg>${legend(series)}`
}

function measurementOf({ summary }: PastRun, spec: MetricSpec): Measurement {
  return summary?.metrics[spec.name] as Measurement
}

/** Round values around the intervals. The intervals keep a small change from looking large. */
function ticksFor(measurements: Measurement[], spec: MetricSpec): number[] {
  const ends = measurements.flatMap(({ value, interval }) => [value ?? 0, ...(interval ?? [])])
  const [low, high] = [Math.min(...ends), Math.max(...ends)]
  const rough = (high - low || Math.abs(high) || 1) / 5
  const power = 10 ** Math.floor(Math.log10(Math.max(rough, spec.unit === 'count' ? 1 : 0.001)))
  const step = power * (ROUND_STEPS.find((factor) => factor * power >= rough) ?? 1)
  const last = Math.max(Math.ceil(high / step), Math.floor(rangeOf(spec)[0] / step) + 1)
  const first = Math.min(Math.floor(low / step), last - 1)
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step)
}

function line({ adapter, runs }: Series, index: number, { spec, xOf, yOf }: Plot): Html {
  const points = runs.map((run) => {
    const measurement = measurementOf(run, spec)
    const value = measurement.value ?? 0
    const [bottom = 0, top = 0] = (measurement.interval ?? [value, value]).map(yOf)
    return { run, measurement, x: xOf(run), y: yOf(value), bottom, top }
  })
  const dots = points.map(({ run, measurement, x, y, bottom, top }) => {
    const { git, startedAt } = run.manifest
    const value = `${formatValue(measurement.value, spec)} (${intervalCell(measurement, spec)})`
    const title = [`${adapter}: ${value}`, git && commitCell(git), startedAt.slice(0, 10)]
    const at = percent(x)
    return html`<a href="#run=${encodeURIComponent(run.id)}" tabindex="-1"><title>${title.filter(Boolean).join(' · ')}</title><line x1="${at}" x2="${at}" y1="${percent(bottom)}" y2="${percent(top)}"/><circle cx="${at}" cy="${percent(y)}" r="4.5"/></a>`
  })
  // A polyline takes no percentages, so it is drawn in a unit square that is stretched.
  const corners = points.map(({ x, y }) => `${x.toFixed(4)},${y.toFixed(4)}`).join(' ')
  return html`<g class="series colour-${index % COLOURS}">
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true"><polyline points="${corners}"/></svg>${dots}
  </g>`
}

function legend(series: Series[]): Content {
  const items = series.map(
    ({ adapter, harness }, at) =>
      html`<li><i class="swatch colour-${at % COLOURS}"></i><b>${adapter}</b> ${harness}</li>`,
  )
  const rest = items.length - MAX_LEGEND_ITEMS
  return html`<ul class="legend">
    ${rest > 0 && html`<li>${rest} older lines, and:</li>`}${items.slice(-MAX_LEGEND_ITEMS)}
  </ul>`
}
