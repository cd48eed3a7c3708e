import { z } from 'zod'
import type { Call, JobStatus, Memory, ScopeState, Turn } from '../../src/kit.ts'
import { CallError, pollUntil } from '../../src/kit.ts'

/** The options of `untilStable`. */
export function quietTimes(stableMs: number): {
  stableMs: z.ZodDefault<z.ZodNumber>
  settleMs: z.ZodOptional<z.ZodNumber>
} {
  return { stableMs: z.number().min(0).default(stableMs), settleMs: z.number().min(0).optional() }
}

/** A reading for `untilStable`. Unlike a count, it moves when a memory is only rewritten. */
export function contentOf(memories: Memory[]): string {
  return JSON.stringify(memories.map(({ text }) => text).sort())
}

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

/** Waits within one call, for a job that `ready` does not cover, such as a queued deletion. */
export function waitForJob(
  jobId: string,
  statusOf: (jobId: string, call: Call) => Promise<JobStatus>,
  call: Call,
): Promise<void> {
  return pollUntil(async () => {
    const status = await statusOf(jobId, call)
    if (typeof status === 'string') return status === 'done'
    throw new CallError('permanent', `background job ${jobId} failed: ${status.failed}`)
  }, call)
}
