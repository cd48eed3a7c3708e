import type { MetricSpec } from '../../src/contract/record.ts'
import type { Interval } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'

/** Plain text that each format escapes and lays out in its own way. */
export interface Table {
  head: string[]
  rows: string[][]
  /** How many leading columns hold words, and so are aligned to the left (1). */
  textColumns?: number
  /** Each row's report, and the column that leads there. The addresses are percent-encoded. */
  links?: { column: number; hrefs: string[] }
}

export const NO_VALUE = '–'

/** What decides how a metric's values are written. */
export type Scale = Pick<MetricSpec, 'range' | 'unit'>

/** `1 question`, `1,540 questions`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`
}

function isShare({ range = [0, 1], unit }: Scale): boolean {
  return unit === undefined && range[0] === 0 && range[1] === 1
}

function digitsOf(value: number, scale: Scale, extraDigits = 0): string {
  if (scale.unit === 'count' && extraDigits === 0 && Math.abs(value) >= 100) {
    return formatCount(value)
  }
  const decimals = (isShare(scale) || scale.unit === 'count' ? 1 : 3) + extraDigits
  const digits = (isShare(scale) ? value * 100 : value).toFixed(decimals)
  return Number(digits) === 0 ? digits.replace('-', '') : digits
}

/** Shares as percentages, counts in whole numbers, and other ranges as they are. */
export function formatValue(value: number | null, scale: Scale = {}, extraDigits = 0): string {
  if (value === null) return NO_VALUE
  return `${digitsOf(value, scale, extraDigits)}${isShare(scale) ? '%' : ''}`
}

export function formatInterval(interval: Interval | null, scale: Scale = {}): string {
  return interval?.map((end) => digitsOf(end, scale)).join(' to ') ?? NO_VALUE
}

/** The size of a change: `2.4 points` for a share. */
export function formatPoints(value: number, scale: Scale = {}): string {
  return `${digitsOf(value, scale)}${isShare(scale) ? ' points' : ''}`
}

function signOf(value: number, scale: Scale): string {
  return value > 0 && /[1-9]/.test(digitsOf(value, scale)) ? '+' : ''
}

export function formatChange(value: number, scale: Scale = {}): string {
  return `${signOf(value, scale)}${formatPoints(value, scale)}`
}

export function formatChangeInterval(interval: Interval | null, scale: Scale = {}): string {
  const signed = (end: number): string => `${signOf(end, scale)}${digitsOf(end, scale)}`
  return interval?.map(signed).join(' to ') ?? NO_VALUE
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return NO_VALUE
  if (ms < 0.05) return '<0.1 ms'
  if (ms < 9.95) return `${ms.toFixed(1)} ms`
  if (ms < 999.5) return `${Math.round(ms)} ms`
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`
}

export function formatUsd(usd: number | null): string {
  if (usd === null) return NO_VALUE
  if (usd > 0 && usd < 0.0001) return '<$0.0001'
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`
}
