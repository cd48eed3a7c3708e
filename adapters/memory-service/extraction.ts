import { createHash } from 'node:crypto'
import { type Call, CallError, type ScopeState } from '../../src/kit.ts'
import type { Options } from './options.ts'

// The processor reads a conversation in order, in batches of this many entries.
const BATCH_ENTRIES = 24

/** A memory, and the entries that the processor made it from. */
export interface Extracted {
  id: string
  text: string
  entryIds: string[]
}

export interface Extraction {
  /** Call after each write, with the ids of its entries. */
  restart(entryIds: string[]): void
  isDone(call: Call): Promise<boolean>
}

/**
 * Nothing says that extraction has ended or failed. So a step must change the memories, and they
 * must then stand still: for `stableMs` if one of them cites the last turns, else for `settleMs`.
 */
export function watchExtraction(
  list: (call: Call) => Promise<Extracted[]>,
  state: ScopeState,
  { pollMs, stableMs, settleMs = stableMs * 4, timeoutMs, emptySteps }: Options,
): Extraction {
  let last: { digest: string; sinceMs: number } | undefined
  let nextPollMs = 0

  function isSettled(memories: Extracted[], hasChanged: boolean, quietMs: number): boolean {
    if (memories.length > 0 && hasChanged) {
      const lastEntries = new Set(state.get<string[]>('lastEntries'))
      const hasCaughtUp = memories.some(({ entryIds }) =>
        entryIds.some((id) => lastEntries.has(id)),
      )
      return quietMs >= (hasCaughtUp ? stableMs : settleMs)
    }
    if (quietMs < timeoutMs) return false
    if (emptySteps) return true
    throw new CallError(
      'permanent',
      `In ${timeoutMs} ms the cognition processor extracted nothing from the latest sessions. ` +
        'Check that it runs and can reach its model. The option emptySteps: true accepts sessions ' +
        'with nothing to remember, and cognition: false searches the raw turns.',
    )
  }

  return {
    restart(entryIds) {
      state.set('lastEntries', entryIds.slice(-BATCH_ENTRIES))
      last = undefined
      nextPollMs = 0
    },
    async isDone(call) {
      if (performance.now() < nextPollMs) return false
      const memories = await list(call)
      const nowMs = performance.now()
      nextPollMs = nowMs + pollMs
      const digest = digestOf(memories)
      if (last?.digest !== digest) last = { digest, sinceMs: nowMs }
      if (!isSettled(memories, digest !== state.get('settled'), nowMs - last.sinceMs)) return false
      state.set('settled', digest)
      return true
    },
  }
}

/** A count would miss a memory that is merged or replaced. */
function digestOf(memories: Extracted[]): string {
  const lines = memories.map(({ id, text, entryIds }) => JSON.stringify([id, text, entryIds]))
  return createHash('sha256').update(lines.sort().join()).digest('hex')
}
