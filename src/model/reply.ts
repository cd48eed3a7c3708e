import { z } from 'zod'
import { CallError, type CallErrorOptions, type FailureKind } from '../support/errors.ts'

/** The least output limit that a reasoning model gets. */
export const REASONING_TOKENS = 8192

const tokenUsageSchema = z.object({
  inputTokens: z.number(),
  /** With the reasoning. */
  outputTokens: z.number(),
  cachedInputTokens: z.number().optional(),
})
export type TokenUsage = z.infer<typeof tokenUsageSchema>

/** A model's reply as the cache and the run folder keep it. */
export const replySchema = z.object({
  text: z.string(),
  finishReason: z.string().nullable(),
  model: z.string().nullable(),
  /** What the server says of the weights behind that name. */
  weights: z.string().optional(),
  systemFingerprint: z.string().nullable(),
  usage: tokenUsageSchema.nullable(),
  /** Reasoning that is not in the text, as reported or estimated. */
  reasoningTokens: z.number().optional(),
  /** The server's own figure. */
  billedUsd: z.number().optional(),
  /** The decoding fields that were really sent, after any that the server refused. */
  sent: z.record(z.string(), z.unknown()),
})
export type Reply = z.infer<typeof replySchema>

/** What a server says about the cost of a call. */
export type Bill = Pick<Reply, 'usage' | 'billedUsd'> & Partial<Pick<Reply, 'model'>>

/** A failed call that the server says it has billed. */
export class BilledError extends CallError {
  readonly bill: Bill

  constructor(kind: FailureKind, message: string, options: CallErrorOptions, bill: Bill) {
    super(kind, message, options)
    this.bill = bill
  }
}

/** What a reply says, or why it cannot be used. */
export type Reading<Value> = { valid: true; value: Value } | { valid: false; flaw: string }

/** One reply and what it cost. */
export interface Exchange {
  key: string
  reply: Reply
  valid: boolean
  cached: boolean
  /** What it cost, or would have cost without the cache. `null` is unknown. */
  costUsd: number | null
  durationMs: number
  /** It replaced an earlier reply, in a run that left out some of this run's cases. */
  replaced?: boolean
  /** It was stored, and the server could not say whether it still has that model. */
  unconfirmed?: boolean
}
