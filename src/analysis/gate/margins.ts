import type { MetricSpec } from '../../contract/record.ts'
import { UserError } from '../../support/errors.ts'
import { findMetric, rangeOf } from '../stats/metric.ts'

/** `0.03`, `10%`, `textRecall=0.02,contextTokens=10%`, or the last as an object. */
export type Margins = number | string | Record<string, number | string>

/** The change for the worse that a baseline tolerates. */
export interface Margin {
  amount: number
  /** A share of the baseline's value, and not an amount in the metric's own unit. */
  isShare: boolean
}

const DEFAULT_AMOUNT = 0.03
const ENTRY = /^(?:(?<metric>[^=\s]+)\s*=\s*)?(?<digits>\d+\.?\d*|\.\d+)\s*(?<percent>%)?$/

interface Entry extends Margin {
  metric?: string
}

/** The margin of one of the `gated` metrics. `all` are the run's metrics. */
export function marginOf(
  spec: MetricSpec,
  given: Margins | undefined,
  gated: readonly MetricSpec[],
  all: readonly MetricSpec[],
): Margin {
  const entries = entriesOf(given)
  const named = entries.filter(({ metric }) => metric && findMetric(all, metric) === spec)
  // Beside a recall, a bare 0.03 is not meant as 0.03 tokens.
  const isForShares = !gated.every(isCount) || entries.some(({ isShare }) => isShare)
  const general = entries.filter(
    ({ metric, isShare }) => !metric && (!isForShares || isShare === isCount(spec)),
  )
  const unused = entries.find(({ metric, isShare }) => !metric && isShare && !gated.some(isCount))
  const { amount = DEFAULT_AMOUNT, isShare = isCount(spec) } =
    named[0] ?? unused ?? general[0] ?? {}

  if (isShare && !isCount(spec)) {
    throw new UserError(
      `A margin in percent is for counts, and "${spec.name}" is not one. For 3 points, write MEMTRIAL_MARGIN=0.03.`,
    )
  }
  const [low, high] = rangeOf(spec)
  if (amount >= high - low) {
    throw new UserError(
      `A margin of ${amount} would let any "${spec.name}" pass. For 3 points, write MEMTRIAL_MARGIN=0.03.`,
    )
  }
  return { amount, isShare }
}

function isCount({ unit }: MetricSpec): boolean {
  return unit === 'count'
}

function entriesOf(given: Margins | undefined): Entry[] {
  if (typeof given === 'number') return [{ amount: given, isShare: false }]
  if (typeof given === 'string') return given.split(',').map(parseEntry)
  return Object.entries(given ?? {}).map(([name, value]) => parseEntry(`${name}=${value}`))
}

function parseEntry(text: string): Entry {
  const { metric, digits, percent } = ENTRY.exec(text.trim())?.groups ?? {}
  if (digits === undefined) {
    throw new UserError(
      `The margin "${text}" cannot be read. Write MEMTRIAL_MARGIN=0.03, or one for each metric, as in MEMTRIAL_MARGIN=textRecall=0.02,contextTokens=10%.`,
    )
  }
  return { metric, amount: Number(digits) / (percent ? 100 : 1), isShare: Boolean(percent) }
}
