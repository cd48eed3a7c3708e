import type { ScopeState, Turn } from '../../src/contract/adapter.ts'
import { CallError } from '../../src/support/errors.ts'

// Less than this may be small talk, from which a model rightly extracts nothing.
const SUBSTANTIAL_CHARACTERS = 500
const KEY = 'unconfirmedSessions'

/** For a backend that counts a failed extraction as done: the sessions of the current step. */
export interface StepSessions {
  /** Call after each write, with the turns that the backend extracts from. */
  note(sessionId: string, turns: Turn[]): void
  ids(): string[]
  /** Ends the step. It is an error if most of its substantial sessions are among the silent. */
  confirm(silentIds: string[]): void
}

export function stepSessions(state: ScopeState, service: string): StepSessions {
  const entries = (): [id: string, characters: number][] => state.get(KEY) ?? []
  return {
    note(sessionId, turns) {
      const characters = turns.reduce((sum, { text }) => sum + text.length, 0)
      state.set(KEY, [...entries(), [sessionId, characters]])
    },
    ids: () => entries().map(([id]) => id),
    confirm(silentIds) {
      const substantial = entries().filter(([, length]) => length >= SUBSTANTIAL_CHARACTERS)
      const lost = substantial.filter(([id]) => silentIds.includes(id))
      if (lost.length > substantial.length / 2) {
        throw nothingExtracted(service, `from ${lost.length} of ${entries().length} new sessions`)
      }
      state.set(KEY, [])
    },
  }
}

export function nothingExtracted(service: string, extent = 'at all'): CallError {
  return new CallError(
    'permanent',
    `${service} extracted no memory ${extent}. It reports a failing model only in its own log.`,
  )
}
