import { z } from 'zod'
import type { Memory } from '../../src/contract/adapter.ts'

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
