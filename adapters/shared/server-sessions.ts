import type { Memory, Scope, Session } from '../../src/contract/adapter.ts'
import { sessionLog } from './session-log.ts'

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
