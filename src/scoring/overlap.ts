import type { DateOrder } from '../text/dates.ts'
import { coverage, termFinder, terms } from '../text/terms.ts'
import { type PartialDate, spellingsOf, type Values, valuesIn } from '../text/values.ts'

const MONTHS =
  'january february march april may june july august september october november december'.split(' ')
const YEAR = /^(?:19|20)\d\d$/
const RELATIVE = /\b(?:before|after)\b/
const NUMERIC_DATE = /\d[-/.]\d\d?[-/.]\d{4}/

export interface Overlap {
  /** The share of the wanted words and values that the answer has. */
  share: number
  /** The answer lacks a wanted number or date, and gives another. */
  differs: boolean
}

/** How much of `wanted` an answer says. Numbers and dates count by value, not by spelling. */
export function overlapOf(wanted: string, answer: string): Overlap {
  const monthFirst = overlapIn('month-first', wanted, answer)
  if (!NUMERIC_DATE.test(`${wanted} ${answer}`)) return monthFirst
  const dayFirst = overlapIn('day-first', wanted, answer)
  return monthFirst.differs || dayFirst.share > monthFirst.share ? dayFirst : monthFirst
}

function overlapIn(order: DateOrder, wantedText: string, answerText: string): Overlap {
  const wanted = valuesIn(wantedText, order)
  const given = valuesIn(answerText, order)
  const givenNumbers = numbersMatching(given)
  const has = termFinder(wordsOf(given))
  const found = [
    ...[...new Set(terms(wordsOf(wanted)))].map(has),
    ...[...numbersOf(wanted)].map((number) => givenNumbers.has(number)),
  ]
  if (found.length === 0) return { share: coverage(wantedText, answerText), differs: false }
  return {
    share: found.filter(Boolean).length / found.length,
    differs: datesDiffer(wanted, given) || numbersDiffer(wanted, given),
  }
}

function wordsOf({ rest, dates }: Values): string {
  return [rest, ...dates.map(({ month }) => MONTHS[month - 1])].join(' ')
}

function numbersOf({ numbers, dates }: Values): Set<string> {
  const parts = dates.flatMap(({ day, year }) => [day ?? [], year ?? []].flat())
  return new Set([...numbers, ...parts.map(String)])
}

function numbersMatching(values: Values): Set<string> {
  return new Set([...numbersOf(values)].flatMap(spellingsOf))
}

function canBeSame(a: PartialDate, b: PartialDate): boolean {
  return (['year', 'month', 'day'] as const).every(
    (part) => a[part] === undefined || b[part] === undefined || a[part] === b[part],
  )
}

function datesDiffer(wanted: Values, given: Values): boolean {
  // "The week before 16 May" only counts from its date, so 9 May does not contradict it.
  if (RELATIVE.test(wanted.rest) && !RELATIVE.test(given.rest)) return false
  const hasStranger = (dates: PartialDate[], others: PartialDate[]): boolean =>
    dates.some((date) => !others.some((other) => canBeSame(date, other)))
  return hasStranger(wanted.dates, given.dates) && hasStranger(given.dates, wanted.dates)
}

function numbersDiffer(wanted: Values, given: Values): boolean {
  const missing = unmatched(wanted, numbersMatching(given))
  const extra = unmatched(given, numbersMatching(wanted))
  // A year beside a count does not contradict it.
  return missing.some((number) => extra.some((other) => YEAR.test(number) === YEAR.test(other)))
}

function unmatched({ numbers, dates }: Values, others: Set<string>): string[] {
  const years = dates.flatMap(({ year }) => (year ? [String(year)] : []))
  return [...numbers, ...years].filter((number) => !others.has(number))
}
