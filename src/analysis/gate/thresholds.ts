import { UserError } from '../../support/errors.ts'

export interface Threshold {
  /** A category, tag or alias as it was written; `null` for the whole run. */
  group: string | null
  metric: string
  /** `=` means "no worse than", by the metric's own direction. */
  operator: '=' | '>=' | '<='
  value: number
}

const THRESHOLD =
  /^(?:(?<group>[^.<>=\s]+)\.)?(?<metric>[^<>=\s]+)\s*(?<operator>[<>]?=)\s*(?<value>[^<>=\s]+)$/
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i

/** Reads `accuracy=0.6,temporal.accuracy=0.5,hallucination<=0.2`, or the same as an object. */
export function parseThresholds(given: string | Record<string, number> | undefined): Threshold[] {
  if (typeof given !== 'string') {
    return Object.entries(given ?? {}).map(([name, value]) => parseThreshold(`${name}=${value}`))
  }
  const entries = given
    .split(/[,\n]/)
    .map((entry) => entry.trim())
    .filter(Boolean)
  // Commas alone are what a script leaves when its variables are empty: an error, not "no gate".
  if (entries.length === 0 && given.includes(',')) return [parseThreshold(given)]
  return entries.map(parseThreshold)
}

function parseThreshold(text: string): Threshold {
  const { group = null, metric, operator, value = '' } = THRESHOLD.exec(text)?.groups ?? {}
  if (metric === undefined || !DECIMAL.test(value)) {
    throw new UserError(
      `The threshold "${text}" cannot be read. Write a metric, then =, >= or <=, then a number, ` +
        'as in MEMTRIAL_THRESHOLDS="accuracy=0.6,temporal.accuracy>=0.5". 60% is written 0.6.',
    )
  }
  return { group, metric, operator: operator as Threshold['operator'], value: Number(value) }
}
