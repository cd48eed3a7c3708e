import { UserError } from '../support/errors.ts'
import { atOffset } from './zones.ts'

const MAX_DATE_LENGTH = 100

const MONTHS = [
  'january',
  'february',
  'march',
  'april',
  'may',
  'june',
  'july',
  'august',
  'september',
  'october',
  'november',
  'december',
]

const WEEKDAY = /\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?/
const CJK_WEEKDAY =
  /(?:星期|[周週])[一二三四五六日天]|\([日月火水木金土]\)|[日月火水木金土]曜日|.요일/
const CJK_CLOCK = /(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)/
// As JavaScript and Java write it after the offset, which says all that is needed.
const ZONE_NAME = /(?<=:\d\d[\d.]* ?(?:gmt)?[+-]\d\d:?\d\d) ?[([].*[)\]]$/
const FILLER = /\b(?:on|at|of|the)\b|(?<=\d)(?:st|nd|rd|th)\b/g
const CLOCK = new RegExp(
  String.raw`(?<![\d:])(?<hour>\d{1,2})(?=:| ?[ap]\.?m\b)` +
    String.raw`(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?)?(?![\d:])` +
    String.raw`(?: ?(?<half>[ap])\.?m\b\.?)?` +
    String.raw`(?: ?(?:z|utc|gmt)\b)?` +
    String.raw`(?: ?(?<sign>[+-])(?<zoneHour>\d\d)(?::?(?<zoneMinute>\d\d))?(?= |$))?`,
)
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)(z|[+-]\d{4})?)?$/
const YEAR_FIRST = /^\d{4}/

type Day = [year: number, month: number, day: number]

interface Clock {
  afterUtcMidnightMs: number
  offsetMinutes: number
}

/** How to read a date such as `03/04/2024`. */
export type DateOrder = 'day-first' | 'month-first'

/** A date as ISO 8601 in UTC. Otherwise as `parseLocalDate`. */
export function parseDate(text: string): string | undefined {
  const time = parseLocalDate(text)
  return time && new Date(time).toISOString()
}

/**
 * A date as ISO 8601, with the offset that it was written with. One without a zone is UTC.
 * Whatever could mean two dates (`03/04/2024` without an order, a two-digit year, a zone name) or
 * lacks a part gives `undefined`.
 */
export function parseLocalDate(text: string, order?: DateOrder): string | undefined {
  const [dayFirst, monthFirst] = readingsOf(text)
  if (!isOpen(dayFirst, monthFirst)) return dayFirst ?? monthFirst
  return order && (order === 'day-first' ? dayFirst : monthFirst)
}

/** Whether only the order of day and month keeps a date from being read. */
export function needsDateOrder(text: string): boolean {
  return isOpen(...readingsOf(text))
}

/** The order that a date proves: `15/03/2024` can only be day-first. */
export function dateOrderOf(text: string): DateOrder | undefined {
  const [dayFirst, monthFirst] = readingsOf(text)
  if (dayFirst && !monthFirst) return 'day-first'
  return monthFirst && !dayFirst ? 'month-first' : undefined
}

/**
 * The order in which to read a file's dates, or `undefined` if none of them needs one. Refuses a
 * file whose other dates prove no order, or both. `place` names the file in messages.
 */
export function settleDateOrder(dates: Iterable<string>, place: string): DateOrder | undefined {
  const proofs = new Map<DateOrder, string>()
  let open: string | undefined
  for (const date of dates) {
    const order = dateOrderOf(date)
    if (order && !proofs.has(order)) proofs.set(order, date)
    if (open === undefined && needsDateOrder(date)) open = date
  }
  if (open === undefined) return undefined
  if (proofs.size === 1) return [...proofs.keys()][0]
  const cause =
    proofs.size === 0
      ? 'no other date in the file settles the order'
      : `the file has both orders ("${[...proofs.values()].join('" and "')}")`
  throw new UserError(
    `${place}: the date "${open}" could be day-first or month-first, and ${cause}. ` +
      'Write the dates year first, as in 2024-03-15.',
  )
}

function readingsOf(text: string): [dayFirst?: string, monthFirst?: string] {
  const dayFirst = readDate(text, 'day-first')
  return [dayFirst, YEAR_FIRST.test(text) ? dayFirst : readDate(text, 'month-first')]
}

function isOpen(dayFirst?: string, monthFirst?: string): boolean {
  return dayFirst !== undefined && monthFirst !== undefined && dayFirst !== monthFirst
}

function readDate(text: string, order: DateOrder): string | undefined {
  if (text.length > MAX_DATE_LENGTH) return undefined
  const plain = text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()
  // Unix time, in seconds or milliseconds.
  if (/^\d{10}(?:\.\d+)?$/.test(plain)) return new Date(Number(plain) * 1000).toISOString()
  if (/^\d{13}$/.test(plain)) return new Date(Number(plain)).toISOString()

  const spaced = plain
    .replace(COMPACT, plain.includes('t') ? '$1-$2-$3 $4:$5:$6$7' : '$1-$2-$3')
    .replace(/(?<=\d)t(?=\d)/, ' ')
    .replace(ZONE_NAME, '')
    .replace(CJK_WEEKDAY, ' ')
    .replace(CJK_CLOCK, (_, morning, time) => ` ${time} ${morning ? 'am' : 'pm'} `)
  const clock = readClock(CLOCK.exec(spaced)?.groups ?? {})
  const dayText = spaced.replace(CLOCK, ' ').replace(WEEKDAY, ' ').replace(FILLER, ' ')
  const day = readDay(dayText, order)
  const dayMs = day && startOf(day)
  if (dayMs === undefined || clock === undefined) return undefined
  return atOffset(dayMs + clock.afterUtcMidnightMs, clock.offsetMinutes)
}

function readClock(clock: Record<string, string | undefined>): Clock | undefined {
  const part = (name: string): number => Number(clock[name] ?? 0)
  const tooLarge =
    part('hour') > (clock.half ? 12 : 23) ||
    part('zoneHour') > 14 ||
    ['minute', 'second', 'zoneMinute'].some((name) => part(name) > 59)
  if (tooLarge) return undefined
  const hour = clock.half ? (part('hour') % 12) + (clock.half === 'p' ? 12 : 0) : part('hour')
  const offsetMinutes = (clock.sign === '-' ? -1 : 1) * (part('zoneHour') * 60 + part('zoneMinute'))
  const seconds = (hour * 60 + part('minute') - offsetMinutes) * 60 + part('second')
  const milliseconds = Number((clock.fraction ?? '').padEnd(3, '0').slice(0, 3))
  return { afterUtcMidnightMs: seconds * 1000 + milliseconds, offsetMinutes }
}

function readDay(text: string, order: DateOrder): Day | undefined {
  const parts = text.split(/[ ,./()年月日년월일-]+/).filter(Boolean)
  const year = parts.find((part) => /^[1-9]\d{3}$/.test(part))
  const numbers = parts.filter((part) => /^\d\d?$/.test(part)).map(Number)
  const [first, second] = numbers
  if (parts.length !== 3 || year === undefined || first === undefined) return undefined
  if (second === undefined) {
    const names = parts.filter((part) => part.length >= 3)
    const month = MONTHS.findIndex((month) => names.some((name) => month.startsWith(name)))
    return month < 0 ? undefined : [Number(year), month + 1, first]
  }
  if (parts[0] === year) return [Number(year), first, second]
  if (parts[2] !== year) return undefined
  return order === 'day-first' ? [Number(year), second, first] : [Number(year), first, second]
}

function startOf([year, month, day]: Day): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day))
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return exists ? date.getTime() : undefined
}
