import type { DateOrder } from './dates.ts'
import { MONTHS_BY_NAME } from './months.ts'
import { takeNumbers, withDigits } from './numbers.ts'

/** A date as far as a text gives it. */
export interface PartialDate {
  year?: number
  month: number
  day?: number
}

export interface Values {
  dates: PartialDate[]
  /** Numbers and times of day outside the dates, spelled alike where their values are equal. */
  numbers: string[]
  /** The text without them. */
  rest: string
}

let datePatterns: RegExp[] | undefined

function createDatePatterns(): RegExp[] {
  const name = String.raw`(?<![\p{L}\p{M}])(?<month>${[...MONTHS_BY_NAME.keys()].join('|')})(?![\p{L}\p{M}])\.?`
  const day = String.raw`(?<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th|er)?(?![\d:])`
  const days = String.raw`${day}(?:(?: ?- ?| to )(?<lastDay>\d\d?)(?:st|nd|rd|th)?(?![\d:]))?`
  const month = String.raw`(?<month>1[0-2]|0?[1-9])(?!\d)`
  const year = String.raw`(?<year>[12]\d{3})(?!\d)`
  const thenYear = `[ ,-]{1,2}(?:of |de )?${year}`
  const start = String.raw`(?<!\d[.:]?)`
  const sources = [
    `${start}${year}[-/.]${month}[-/.]${day}t?`,
    `${start}(?:${year} ?[年년] ?)?${month} ?[月월](?: ?${day} ?[日号號일])?`,
    String.raw`${start}(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.]${year}`,
    `${start}${days}\\.?[ -]?(?:of |de )?${name}(?:${thenYear})?`,
    `${name}[ -](?:the )?${days}(?:${thenYear})?`,
    `${name}${thenYear}`,
  ]
  return sources.map((source) => new RegExp(source, 'gu'))
}

function dateOf(parts: Record<string, string | undefined>, order: DateOrder): PartialDate {
  const { first, second, month = '' } = parts
  const year = Number(parts.year) || undefined
  if (first === undefined) {
    const day = Number(parts.day) || undefined
    return { year, month: MONTHS_BY_NAME.get(month) ?? Number(month), day }
  }
  const isDayFirst = Number(first) > 12 || (order === 'day-first' && Number(second) <= 12)
  return isDayFirst
    ? { year, month: Number(second), day: Number(first) }
    : { year, month: Number(first), day: Number(second) }
}

const CLOCK = /(?<![\d:.])([01]?\d|2[0-3])(?::([0-5]\d))?(?: ?([ap])\.?m\b\.?|(?<=:\d\d)(?![\d:]))/g

/** On the 24-hour clock. A question mark follows a time that may be before or after noon. */
function clockOf(hour: string, minute = '00', half?: string): string {
  if (half) return `${(Number(hour) % 12) + (half === 'p' ? 12 : 0)}:${minute}`
  const isOpen = !hour.startsWith('0') && Number(hour) <= 12
  return isOpen ? `${Number(hour) % 12}:${minute}?` : `${Number(hour)}:${minute}`
}

/** The spellings that a number or a time of `valuesIn` matches. */
export function spellingsOf(number: string): string[] {
  const [, hour, minute, open] = /^(\d+):(\d\d)(\?)?$/.exec(number) ?? []
  if (hour === undefined) return [number]
  if (open) return [number, `${hour}:${minute}`, `${Number(hour) + 12}:${minute}`]
  return [number, `${Number(hour) % 12}:${minute}?`]
}

/** The dates and numbers that a text states. `order` is for dates such as `03/04/2024`. */
export function valuesIn(text: string, order: DateOrder): Values {
  let rest = withDigits(text)
  if (!/\d/.test(rest)) return { dates: [], numbers: [], rest }
  datePatterns ??= createDatePatterns()
  const dates: PartialDate[] = []
  for (const pattern of datePatterns) {
    rest = rest.replace(pattern, (...match) => {
      const groups = match.at(-1)
      const date = dateOf(groups, order)
      dates.push(date)
      if (groups.lastDay) dates.push({ ...date, day: Number(groups.lastDay) })
      return ' ; '
    })
  }
  const clocks = [...rest.matchAll(CLOCK)].map(([, hour = '', minute, half]) =>
    clockOf(hour, minute, half),
  )
  const taken = takeNumbers(rest.replace(CLOCK, ' ; '))
  return { dates, numbers: [...clocks, ...taken.numbers], rest: taken.rest }
}
