// A request as text, without the parts that change from run to run.
import type { Json } from './call.ts'
import { dataOf, splitEvents, textFields } from './protocols.ts'

/** Starts the line that names a field. Its value follows on the next lines. */
export const FIELD = '\0'

const TODAY = '<today>'
const TIME = String.raw`(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?`
const SCOPE_ID = /(?<=mt[-_])[\da-f]{12}(?=[-_]\d)/g
const RANDOM_ID = /(?<![\da-f])[\da-f]{8}(?:(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24})(?![\da-f])/g
// A shorter match of a user's pattern could stand in a reply by chance.
const MIN_RESTORED_LENGTH = 8

export function outlineOf(value: unknown, path = ''): string {
  if (typeof value === 'string') return `${FIELD}${path}\n${value}\n`
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : []
  if (entries.length === 0) return `${FIELD}${path}=\n${JSON.stringify(value)}\n`
  const pathOf = (name: string): string =>
    Array.isArray(value) ? `${path}[${name}]` : path ? `${path}.${name}` : name
  return entries.map(([name, item]) => outlineOf(item, pathOf(name))).join('')
}

export interface Masked {
  text: string
  /** What was taken out, in order, but for dates. */
  values: string[]
  /** The days that stood for today, as YYYY-MM-DD. */
  days: string[]
}

export interface Mask {
  /** Ids are part of the meaning of a text to embed, so there `keepsIds` leaves them in. */
  apply(text: string, keepsIds?: boolean): Masked
  /**
   * Takes a replayed reply's days for today too. The reply may name its day, which then comes back
   * in later prompts, where it was masked when they were recorded.
   */
  adopt(days: string[]): void
}

export function createMask(userPatterns: string[]): Mask {
  const patterns = userPatterns.map((source) => new RegExp(source, 'gm'))
  const dates = new Map<string, RegExp>()

  function adopt(days: string[]): void {
    for (const day of days) if (!dates.has(day)) dates.set(day, patternOf(day))
  }

  function apply(given: string, keepsIds = false): Masked {
    const now = new Date()
    const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000)
    adopt([now, local].map((date) => date.toISOString().slice(0, 10)))
    const values: string[] = []
    const ids = new Map<string, number>()
    function numbered(id: string): string {
      if (!ids.has(id)) ids.set(id, ids.size)
      values.push(id)
      return `<id ${ids.get(id)}>`
    }
    let text = given
    for (const pattern of patterns)
      text = text.replace(pattern, (match) => (match && values.push(match) ? '<ignored>' : ''))
    text = text.replace(SCOPE_ID, numbered)
    if (!keepsIds) text = text.replace(RANDOM_ID, numbered)
    const days: string[] = []
    for (const [day, pattern] of dates) {
      const masked = text.includes(day.slice(0, 4)) ? text.replace(pattern, TODAY) : text
      if (masked !== text) days.push(day)
      text = masked
    }
    return { text, values, days }
  }

  return { apply, adopt }
}

/** A day as programs write it: 2026-03-05, 3/5/2026, "Thursday, March 5, 2026" or "05 Mar 2026". */
function patternOf(day: string): RegExp {
  const date = new Date(day)
  const name = (field: 'month' | 'weekday'): string => {
    const long = date.toLocaleString('en', { [field]: 'long', timeZone: 'UTC' })
    return `${long.slice(0, 3)}(?:${long.slice(3)})?`
  }
  const [y, m, d] = day.split('-').map((part) => `0?${Number(part)}`)
  const forms = [
    `${y}[-/]${m}[-/]${d}`,
    `(?:${m}/${d}|${d}[/.]${m})[/.]${y}`,
    `${name('month')} ${d}(?:st|nd|rd|th)?,? ${y}`,
    `${d} ${name('month')},? ${y}`,
  ]
  return new RegExp(`\\b(?:${name('weekday')},? )?(?:${forms.join('|')})(?!\\d)${TIME}`, 'g')
}

/** Puts this request's ids in place of those of the request that the reply was recorded for. */
export function restore(reply: string, isStream: boolean, then: string[], now: string[]): string {
  const pairs = then.map((old, place): [string, string] => [old, now[place] ?? old])
  const changes = new Map(
    pairs.filter(([old, fresh]) => old !== fresh && old.length >= MIN_RESTORED_LENGTH),
  )
  if (changes.size === 0) return reply
  const anyOld = new RegExp(
    [...changes.keys()].map((old) => old.replace(/\W/g, '\\$&')).join('|'),
    'g',
  )
  const inJson = (old: string): string => JSON.stringify(changes.get(old)).slice(1, -1)
  const restored = reply.replace(anyOld, inJson)
  if (!isStream) return restored

  // A stream splits an id over many events.
  const events = splitEvents(restored).map((text) => ({ text, data: dataOf(text) }))
  const fields = events.flatMap(({ data }) => [...textFields(data)])
  const joined = fields.map(([holder, field]) => holder[field]).join('')
  const swapped = joined.replace(anyOld, (old) =>
    changes.get(old)?.length === old.length ? (changes.get(old) as string) : old,
  )
  if (swapped === joined) return restored
  let at = 0
  for (const [holder, field] of fields) {
    const { length } = holder[field] as string
    holder[field] = swapped.slice(at, at + length)
    at += length
  }
  return events.map(({ text, data }) => withData(text, data)).join('')
}

function withData(event: string, data: Json): string {
  return event.replace(/^data: ?\{.*/m, () => `data: ${JSON.stringify(data)}`)
}
