import { z } from 'zod'
import type { Memory, Scope, ScopeState, Session } from '../../src/kit.ts'

export type Origin = Pick<Memory, 'sessionId' | 'time' | 'turnIds'>

/** Where each memory came from, for a backend whose hits carry little more than an id. */
export interface Origins {
  /** A later origin replaces an earlier one, since the memory was then rewritten. */
  note(entries: [id: string, origin: Origin][]): void
  of(id: string): Origin
  trace(memories: Memory[]): Memory[]
}

export function trackOrigins(state: ScopeState): Origins {
  const all = (): Record<string, Origin> => state.get('origins') ?? {}
  return {
    note(entries) {
      if (entries.length > 0) state.set('origins', { ...all(), ...Object.fromEntries(entries) })
    },
    of: (id) => all()[id] ?? {},
    trace(memories) {
      const origins = all()
      return memories.map((memory) => ({ ...memory, ...origins[memory.id ?? ''] }))
    },
  }
}

export function originIn({ id, time }: Session): Origin {
  return { sessionId: id, time }
}

export const sessionFields = z.object({
  session_id: z.string().optional(),
  session_time: z.string().optional(),
})

type SessionFields = z.output<typeof sessionFields>

/** A backend's own creation time is no use as a date: it may be the time of ingestion. */
export function metadataOf(session: Session): SessionFields {
  return { session_id: session.id, session_time: session.time }
}

export function originOf(metadata?: SessionFields | null): Pick<Memory, 'sessionId' | 'time'> {
  return { sessionId: metadata?.session_id, time: metadata?.session_time }
}

/** The sessions that a store was given, for a backend whose hits name a session but not its date. */
export interface SessionLog {
  note(session: Session): void
  ids(): string[]
  /** Gives each memory that has no time the time of its session. */
  date(memories: Memory[]): Memory[]
  /** The time of the last session that had one. */
  lastTime(): string | undefined
}

export function sessionLog(state: ScopeState): SessionLog {
  const entries = (): [string, string | null][] => state.get('sessions') ?? []
  return {
    note: ({ id, time }) => state.set('sessions', [...entries(), [id, time ?? null]]),
    ids: () => [...new Map(entries()).keys()],
    date(memories) {
      const times = new Map<string | undefined, string | null>(entries())
      return memories.map((memory) => ({
        ...memory,
        time: memory.time ?? times.get(memory.sessionId) ?? undefined,
      }))
    },
    lastTime: () => entries().findLast(([, time]) => time)?.[1] ?? undefined,
  }
}

const UNDATED_START_MS = Date.UTC(2020, 0, 1)
const HOUR_MS = 3_600_000

/** A store's sessions, on a backend where a session's id must be unique beyond its store. */
export interface ServerSessions {
  /** `startMs` is for a required timestamp: undated sessions get fixed times, in their order. */
  enter(session: Session): { id: string; startMs: number }
  ids(): string[]
  /** For memories whose `sessionId` is the server's: gives them their session's own id and time. */
  trace(memories: Memory[]): Memory[]
}

export function serverSessions(scope: Scope): ServerSessions {
  const log = sessionLog(scope.state)
  const prefix = `${scope.id}-`
  return {
    enter(session) {
      const undatedMs = UNDATED_START_MS + log.ids().length * HOUR_MS
      log.note(session)
      const startMs = session.time ? Date.parse(session.time) : undatedMs
      return { id: prefix + session.id, startMs }
    },
    ids: () => log.ids().map((id) => prefix + id),
    trace: (memories) =>
      log.date(
        memories.map((memory) => ({
          ...memory,
          sessionId: memory.sessionId?.slice(prefix.length) || undefined,
        })),
      ),
  }
}
