import type { Memory, ScopeState, Session } from '../../src/contract/adapter.ts'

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
