import type { Memory, Session, Turn } from '../contract/adapter.ts'
import { memoize } from '../support/collections.ts'
import { wallClock } from './zones.ts'

type Dated = Pick<Session, 'time' | 'localTime'>

// Intl would take longer to load and to format than a whole search takes.
const MONTHS =
  'January February March April May June July August September October November December'.split(' ')

/** `8 May 2023`: the form in which people ask about dates. The day is that of the time's zone. */
export const dateInWords = memoize((time) => {
  const date = wallClock(time)
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`
})

/** The speaker's own day in words, for a session or a query that has a time. */
export function dayOf({ time, localTime = time }: Dated): string | undefined {
  return localTime ? dateInWords(localTime) : undefined
}

/** `Ana: text`, for backends with no field for the speaker. */
export function withSpeaker(turn: Turn): string {
  return `${turn.speaker ?? turn.role}: ${turn.text}`
}

/** `[8 May 2023] text`, for backends with no field for the date. */
export function withDate(text: string, session: Dated): string {
  return session.time ? `[${dayOf(session)}] ${text}` : text
}

/** The whole session as one text: its date, then a line per turn. */
export function transcript(session: Session): string {
  const heading = session.time ? [`[${dayOf(session)}]`] : []
  return [...heading, ...session.turns.map(withSpeaker)].join('\n')
}

const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ')

/** `Tuesday 30 May 2023, 23:40`, in the time's own zone: what a prompt gives as the present. */
export function momentInWords(time: string): string {
  const date = wallClock(time)
  return `${WEEKDAYS[date.getUTCDay()]} ${dateInWords(time)}, ${date.toISOString().slice(11, 16)}`
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d)[\d:.]*(?:Z|[+-]\d\d:\d\d))?$/

/** What the answer model sees: numbered and dated, and never a backend's raw score. */
export function renderContext(memories: readonly Memory[], firstNumber = 1): string {
  if (memories.length === 0) return '(no memories)'
  return memories
    .map((memory, index) => `${index + firstNumber}. ${datesOf(memory)}${memory.text}`)
    .join('\n')
}

function datesOf({ time, validUntil }: Memory): string {
  if (!validUntil) return time ? `[${spoken(time)}] ` : ''
  const end = `valid until ${spoken(validUntil)}`
  return time ? `[${spoken(time)}, ${end}] ` : `[${end}] `
}

/** With the time of day, since two sessions may share a date. Other spellings stay as they are. */
const spoken = memoize((time: string): string => {
  const [, day, clock = '00:00'] = ISO_TIME.exec(time) ?? []
  if (!day || Number.isNaN(Date.parse(day))) return time
  return clock === '00:00' ? dateInWords(day) : `${dateInWords(day)} ${clock}`
})
