import { z } from 'zod'
import type { JudgeRequest } from '../benchmark/types.ts'
import type { Role } from '../config/endpoints.ts'
import { messageOf } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'
import { withoutReasoning } from './reasoning.ts'

/** The least output limit that a reasoning model gets. */
export const REASONING_TOKENS = 8192

const tokenUsageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedInputTokens: z.number().optional(),
})
export type TokenUsage = z.infer<typeof tokenUsageSchema>

/** A model's reply as the cache and the run folder keep it. */
export const replySchema = z.object({
  text: z.string(),
  finishReason: z.string().nullable(),
  model: z.string().nullable(),
  systemFingerprint: z.string().nullable(),
  usage: tokenUsageSchema.nullable(),
  /** The decoding fields that were really sent, after any that the server refused. */
  sent: z.record(z.string(), z.unknown()),
})
export type Reply = z.infer<typeof replySchema>

type Reading<Value> = { valid: true; value: Value } | { valid: false; flaw: string }

/** What a reply says, or why it cannot be used. A cut answer is still scored; a cut verdict is not. */
export function readReply<Value>(
  reply: Reply,
  request: JudgeRequest<Value>,
  role: Role,
): Reading<Value> {
  const flawed = (flaw: string): Reading<Value> => ({ valid: false, flaw })
  const text = withoutReasoning(reply.text)
  if (reply.finishReason === 'content_filter')
    return flawed('refused the request, or a filter blocked it.')
  if (reply.finishReason === 'length' && (text === '' || (role === 'judge' && request.json))) {
    return flawed(
      `ran out of tokens. Raise the limit: MEMTRIAL_${role.toUpperCase()}_PARAMS='{"max_tokens":8000}'.`,
    )
  }
  if (text === '') return flawed('gave an empty reply.')
  try {
    return { valid: true, value: request.read(text) }
  } catch (error) {
    return flawed(`gave an unreadable reply (${messageOf(error)}): ${shorten(text, 200)}`)
  }
}
