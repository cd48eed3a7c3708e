import { rangeOf } from '../../src/analysis/stats/metric.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { MetricSpec } from '../../src/contract/record.ts'
import type { Group, Interval, Measurement, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import type { Table } from '../text/plain.ts'
import { formatInterval, formatValue, NO_VALUE } from '../text/plain.ts'

export const INTERVAL_HEAD = '95% interval'

const FAMILIAR_METRICS = [
  'f1',
  'bleu',
  'evidenceRecall',
  'textRecall',
  'contextTokens',
  'sessionRecall',
  'mrr',
]
const UNMEASURED: Measurement = { value: null, n: 0, interval: null }

export function measurementOf(group: Group, spec: MetricSpec): Measurement {
  return group.metrics[spec.name] ?? UNMEASURED
}

export function labelOf(spec: MetricSpec): string {
  return spec.label ?? spec.name
}

/** The metrics that have a value, the headline first. */
export function measuredMetrics(summary: Summary, manifest: Manifest): MetricSpec[] {
  const measured = manifest.metrics.filter((spec) => measurementOf(summary, spec).value !== null)
  const isHeadline = (spec: MetricSpec): boolean => spec.name === summary.headline
  return [...measured.filter(isHeadline), ...measured.filter((spec) => !isHeadline(spec))]
}

/** For a narrow table: the first metric, and one each of the answers' text and of search. */
export function leadingMetrics(specs: MetricSpec[]): MetricSpec[] {
  const recall = specs.find(({ name }) => name === 'evidenceRecall' || name === 'textRecall')
  return specs.filter((spec, at) => at === 0 || spec.name === 'f1' || spec === recall)
}

/** Cuts a long list in its order, but keeps the metrics that readers look for on any benchmark. */
export function chiefMetrics(specs: MetricSpec[], count: number): MetricSpec[] {
  const familiar = specs.filter(({ name }) => FAMILIAR_METRICS.includes(name))
  const kept = [...new Set([...familiar, ...specs])].slice(0, count)
  return specs.filter((spec) => kept.includes(spec))
}

/** Leaves out the categories and tags of which no case was selected. */
export function selectedGroups(groups: Record<string, Group>): [string, Group][] {
  return Object.entries(groups).filter(([, group]) => group.counts.planned > 0)
}

/** An asterisk marks an interval that speaks of the run's own histories only. */
export function intervalCell({ interval, fewScenarios }: Measurement, spec: MetricSpec): string {
  return `${formatInterval(interval, spec)}${interval && fewScenarios ? '*' : ''}`
}

export function intervalFootnotes(measurements: Measurement[]): string[] {
  return measurements.some(({ interval, fewScenarios }) => interval && fewScenarios)
    ? ['* From fewer than five histories, so the interval speaks of these histories only.']
    : []
}

export function runFootnotes(summary: Summary): string[] {
  const groups = [summary, ...Object.values(summary.categories), ...Object.values(summary.tags)]
  return intervalFootnotes(groups.flatMap((group) => Object.values(group.metrics)))
}

/** A row per group: the first metric with its n and interval, then the others' values. */
export function groupTable(title: string, groups: [string, Group][], specs: MetricSpec[]): Table {
  const [first, ...rest] = specs
  if (!first) return { head: [], rows: [] }
  const others = rest.filter((spec) => spec.kind !== 'macro')
  return {
    head: [title, 'n', first.name, INTERVAL_HEAD, ...others.map((spec) => spec.name)],
    rows: groups.map(([name, group]) => {
      const measurement = measurementOf(group, first)
      return [
        name,
        formatCount(measurement.n),
        formatValue(measurement.value, first),
        intervalCell(measurement, first),
        ...others.map((spec) => formatValue(measurementOf(group, spec).value, spec)),
      ]
    }),
  }
}

function meaningOf(spec: MetricSpec, { categories }: Measurement): string {
  const remarks = [
    spec.label,
    categories !== undefined && `${categories} ${categories === 1 ? 'category' : 'categories'}`,
    spec.lowerIsBetter && 'lower is better',
  ]
  return remarks.filter(Boolean).join(', ') || NO_VALUE
}

export function metricTable(summary: Summary, specs: MetricSpec[]): Table {
  return {
    head: ['Metric', 'Meaning', 'n', 'Value', INTERVAL_HEAD],
    textColumns: 2,
    rows: specs.map((spec) => {
      const measurement = measurementOf(summary, spec)
      return [
        spec.name,
        meaningOf(spec, measurement),
        formatCount(measurement.n),
        formatValue(measurement.value, spec),
        intervalCell(measurement, spec),
      ]
    }),
  }
}

/** The metric's whole range, so that no chart makes a small difference look large. */
export function axisOf(spec: MetricSpec, measurements: Measurement[]): Interval {
  const [low, high] = rangeOf(spec)
  if (Number.isFinite(high)) return [low, high]
  const ends = measurements.map(({ value, interval }) => interval?.[1] ?? value ?? low)
  return [low, Math.max(low + 1, ...ends)]
}

/** Where a value lies on an axis, from 0 to 1. */
export function shareOf(value: number, [low, high]: Interval): number {
  return Math.min(1, Math.max(0, (value - low) / (high - low)))
}
