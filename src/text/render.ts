import type { Session, Turn } from '../contract/adapter.ts'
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
