const DAY_MS = 86_400_000
const MINUTE_MS = 60_000
const START_MS = Date.UTC(2025, 0, 1)
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')

export const DAYS_IN_YEAR = 365

/** Days count from 1 January 2025, in UTC. */
export function timeOf(day: number, minute = 0): string {
  return new Date(START_MS + day * DAY_MS + minute * MINUTE_MS).toISOString()
}

/** `2025-03-08`. */
export function dateOf(day: number): string {
  return timeOf(day).slice(0, 10)
}

export function weekdayOf(day: number): string {
  return WEEKDAYS[new Date(timeOf(day)).getUTCDay()] as string
}
