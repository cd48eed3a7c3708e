import { memoize } from '../support/memoize.ts'
import type { Session, Turn } from './types.ts'

// Intl would take longer to load and to format than a whole search takes.
const MONTHS =
  'January February March April May June July August September October November December'.split(' ')

/** `8 May 2023`: the form in which people ask about dates. */
export const dateInWords = memoize((time) => {
  const date = new Date(time)
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`
})

/** `Ana: text`, for backends with no field for the speaker. */
export function withSpeaker(turn: Turn): string {
  return `${turn.speaker ?? turn.role}: ${turn.text}`
}

/** `[8 May 2023] text`, for backends with no field for the date. */
export function withDate(text: string, session: Pick<Session, 'time'>): string {
  return session.time ? `[${dateInWords(session.time)}] ${text}` : text
}

/** The whole session as one text: its date, then a line per turn. */
export function transcript(session: Session): string {
  const heading = session.time ? [`[${dateInWords(session.time)}]`] : []
  return [...heading, ...session.turns.map(withSpeaker)].join('\n')
}
