import { z } from 'zod'
import type { Memory, Session } from '../../src/kit.ts'
import { batchesOfText, roleOf, spokenParts } from '../shared/turns.ts'

// The cloud takes 20,000 tokens a request, and in some scripts a character is a token.
const MAX_REQUEST_CHARACTERS = 16_000

export const memosOptions = z.strictObject({
  edition: z.enum(['cloud', 'server']).default('cloud'),
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  threshold: z.number().min(0).max(1).default(0),
  preferences: z.int().min(0).max(25).default(6),
  mode: z.enum(['fast', 'fine', 'mixture']).default('fast'),
  dedup: z.enum(['mmr', 'sim', 'no']).default('mmr'),
})

export type MemosOptions = z.output<typeof memosOptions>

export interface Found {
  facts: Memory[]
  preferences: Memory[]
}

/** A session as the `messages` of one or more requests. Of what an assistant says, MemOS keeps little. */
export function messageBatches(session: Session): object[][] {
  const parts = spokenParts(session.turns, MAX_REQUEST_CHARACTERS)
  return batchesOfText(parts, MAX_REQUEST_CHARACTERS).map((turns) =>
    turns.map((turn) => ({
      role: roleOf(turn),
      content: turn.text,
      chat_time: session.localTime ?? session.time,
    })),
  )
}

/** MemOS adds preferences on top of k. Here they share it, and get at most a third. */
export function preferenceCount(topK: number, options: MemosOptions): number {
  return Math.min(options.preferences, Math.floor(topK / 3))
}

export function withinTopK({ facts, preferences }: Found, topK: number): Memory[] {
  return [...facts.slice(0, Math.max(0, topK - preferences.length)), ...preferences].slice(0, topK)
}
