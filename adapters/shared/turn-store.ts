import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Memory, Scope, Session } from '../../src/kit.ts'
import { withSpeaker, writeAtomically } from '../../src/kit.ts'

export interface TurnStore {
  add(session: Session): void
  flush(): void
  /** The same array until the next `add`. */
  list(): Memory[]
  clear(): void
}

/** Keeps each turn as a memory, in this process and, when stores are kept, in the run folder. */
export function createTurnStore({ keepIn }: Scope): TurnStore {
  const isSaved = keepIn !== undefined && existsSync(keepIn)
  let memories: Memory[] = isSaved ? JSON.parse(readFileSync(keepIn, 'utf8')).memories : []
  return {
    add(session) {
      const added = session.turns.map((turn) => ({
        text: withSpeaker(turn),
        time: session.localTime ?? session.time,
        turnIds: [turn.id],
        sessionId: session.id,
      }))
      memories = memories.concat(added)
    },
    flush() {
      if (!keepIn) return
      mkdirSync(dirname(keepIn), { recursive: true })
      writeAtomically(keepIn, JSON.stringify({ formatVersion: 1, memories }))
    },
    list: () => memories,
    clear() {
      memories = []
      if (keepIn) rmSync(keepIn, { force: true })
    },
  }
}
