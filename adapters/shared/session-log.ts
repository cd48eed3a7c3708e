import type { Memory, ScopeState, Session } from '../../src/contract/adapter.ts'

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
