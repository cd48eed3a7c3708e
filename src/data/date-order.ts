import {
  type DateOrder,
  dateOrderOf,
  needsDateOrder,
  parseLocalDate,
  settleDateOrder,
} from '../text/dates.ts'

/** How one file's dates are read. */
export interface DateReading {
  /** For a date such as 02/06/2024. */
  order?: DateOrder
  /** Collects the dates that need an order or show one, each with the first place that has it. */
  seen?: Map<string, string>
}

const FIRST_GUESS: DateOrder = 'day-first'

// Zod hands a field no context, so the reading is set around each synchronous check.
let current: DateReading & { place: string } = { place: '' }

export function withDateReading<Result>(
  reading: DateReading,
  place: string,
  check: () => Result,
): Result {
  const outer = current
  current = { ...reading, place }
  try {
    return check()
  } finally {
    current = outer
  }
}

/** A date of the file that is being checked. */
export function readDate(text: string): string | undefined {
  const { order, seen, place } = current
  if (seen && !seen.has(text) && (needsDateOrder(text) || dateOrderOf(text))) seen.set(text, place)
  return parseLocalDate(text, order)
}

/**
 * Reads a file in the order that its dates settle. The date that settles it may come last, so the
 * file is read on a guess, and again if that was wrong.
 */
export async function inSettledOrder<Result>(
  read: (reading: DateReading) => Result | Promise<Result>,
): Promise<Result> {
  const seen = new Map<string, string>()
  const result = await read({ order: FIRST_GUESS, seen })
  const [, place] = [...seen].find(([date]) => needsDateOrder(date)) ?? []
  if (place === undefined) return result
  const order = settleDateOrder(seen.keys(), place)
  return order === FIRST_GUESS ? result : read({ order })
}
