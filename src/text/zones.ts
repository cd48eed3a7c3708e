import type { Memory, Session } from '../contract/adapter.ts'

// A data set's times keep the offset that they were written with, since "today" means the
// speaker's day. Adapters get the instant in UTC as `time`, and this form as `localTime`.

const OFFSET = /(?<=T[\d:.]+)([+-])(\d\d):(\d\d)$/
const MINUTE_MS = 60_000
const DAY_MS = 24 * 60 * MINUTE_MS

function offsetMinutesOf(time: string): number {
  const [, sign, hours = 0, minutes = 0] = OFFSET.exec(time) ?? []
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
}

/** An instant in ISO 8601, as a clock with that offset shows it. */
export function atOffset(instantMs: number, offsetMinutes: number): string {
  const shown = new Date(instantMs + offsetMinutes * MINUTE_MS).toISOString()
  if (offsetMinutes === 0) return shown
  const size = new Date(Math.abs(offsetMinutes) * MINUTE_MS).toISOString().slice(11, 16)
  return shown.replace('Z', `${offsetMinutes < 0 ? '-' : '+'}${size}`)
}

/** A date whose UTC fields show what the speaker's own calendar and clock did. */
export function wallClock(time: string): Date {
  return new Date(time.replace(OFFSET, 'Z'))
}

/** A data set's time as the fields of an adapter's session or query. */
export function adapterTimes(time: string | undefined): Pick<Session, 'time' | 'localTime'> {
  if (!time) return {}
  return OFFSET.test(time) ? { time: new Date(time).toISOString(), localTime: time } : { time }
}

/**
 * Moves a memory's times from UTC to the speaker's zone: that of its session, or else of the
 * session nearest in time. Backends keep instants, and most forget the offset.
 */
export function createLocalizer(history: readonly Session[]): (memory: Memory) => Memory {
  const dated = history.flatMap(({ id, time }) =>
    time ? [{ id, instantMs: Date.parse(time), offsetMinutes: offsetMinutesOf(time) }] : [],
  )
  if (dated.every(({ offsetMinutes }) => offsetMinutes === 0)) return (memory) => memory
  const byId = new Map<string | undefined, (typeof dated)[number]>(
    dated.map((session) => [session.id, session]),
  )

  function localize(time: string | undefined, sessionId: string | undefined): string | undefined {
    const instantMs = time?.endsWith('Z') ? Date.parse(time) : Number.NaN
    if (Number.isNaN(instantMs)) return time
    const gapTo = (session: { instantMs: number }): number =>
      Math.abs(session.instantMs - instantMs)
    const session =
      byId.get(sessionId) ??
      dated.reduce((nearest, other) => (gapTo(other) < gapTo(nearest) ? other : nearest))
    // Midnight is how a backend writes a day that it read in the text, which is local already.
    const isWholeDay = instantMs % DAY_MS === 0 && gapTo(session) > 0
    return isWholeDay ? time : atOffset(instantMs, session.offsetMinutes)
  }

  return (memory) => ({
    ...memory,
    time: localize(memory.time, memory.sessionId),
    validUntil: localize(memory.validUntil, memory.sessionId),
  })
}
