import { z } from 'zod'
import type { Endpoint } from '../config/endpoints.ts'
import type { Message } from '../contract/benchmark.ts'
import { CallError, type CallErrorOptions, type FailureKind } from '../support/errors.ts'
import { canonicalJson, sha256 } from '../support/hash.ts'
import { weightedLength } from '../text/tokens.ts'

/** The least output limit that a reasoning model gets. */
export const REASONING_TOKENS = 8192

const tokenUsageSchema = z.object({
  inputTokens: z.number(),
  /** With the reasoning. */
  outputTokens: z.number(),
  cachedInputTokens: z.number().optional(),
  /** Those of the input that a provider wrote to its prompt cache, which may cost more. */
  cacheWriteTokens: z.number().optional(),
})
export type TokenUsage = z.infer<typeof tokenUsageSchema>

/** Unknown fields are kept, since a server may want them back: Gemini's signatures, for one. */
export const toolCallSchema = z.looseObject({
  id: z.string(),
  function: z.object({ name: z.string(), arguments: z.string() }),
})
export type ToolCall = z.infer<typeof toolCallSchema>

export interface Tools {
  offered: object[]
  choice: 'required' | 'auto' | 'none'
}

/** A message as it is sent, which may be part of a tool's use. */
export interface ChatMessage {
  role: Message['role'] | 'tool'
  content: string
  tool_calls?: ToolCall[]
  tool_call_id?: string
  reasoning_content?: string
}

/** A model's reply as the cache and the run folder keep it. */
export const replySchema = z.object({
  text: z.string(),
  toolCalls: z.array(toolCallSchema).optional(),
  /** Only beside tool calls, where some servers want it back. */
  reasoning: z.string().optional(),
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

/** One reply and what it cost. */
export interface Exchange<Received = Reply> {
  key: string
  reply: Received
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

/** Whoever a request is made for, such as a case. It keeps the journal. */
export interface Account<Received = Reply> {
  /** A reply that an earlier attempt at this run received. */
  recall(key: string): Exchange<Received> | undefined
  /** Gets every reply, valid or not, before it is used. */
  observe(exchange: Exchange<Received>, recalled: boolean): void
  /** Gets every other call that may have been billed: a failed one, or a probe. */
  charge(usage: TokenUsage | null, costUsd: number | null): void
}

/** The output limit of a call that is made for its metadata. Some servers refuse a lower one. */
export const PROBE_TOKENS = 16

export const SMALLEST_PROMPT: Message[] = [{ role: 'user', content: 'Say OK.' }]

/** A request's fields other than the model and the messages. */
export type Fields = Record<string, unknown>

export interface Body {
  messages: ChatMessage[]
  fields: Fields
}

/** In English characters, of which about four make a token. */
export function lengthOf(messages: ChatMessage[]): number {
  return messages.reduce(
    (sum, { content, tool_calls = [] }) =>
      sum + weightedLength(content + tool_calls.map((call) => call.function.arguments).join('')),
    0,
  )
}

export function limitName(fields: Fields): string {
  return 'max_completion_tokens' in fields ? 'max_completion_tokens' : 'max_tokens'
}

export function limitOf(fields: Fields): number | undefined {
  return Number(fields[limitName(fields)]) || undefined
}

export function withLimit(fields: Fields, tokens: number): Fields {
  return { ...fields, [limitName(fields)]: tokens }
}

/** Caches and run folders are filed under these keys, so they must never change. */
export function keyOf({ baseUrl, model }: Endpoint, { messages, fields }: Body, salt = 0): string {
  // Lengths keep the messages apart, and cost less than escaping them.
  const outline = messages.map(({ role, content, ...more }) => [
    role,
    content.length,
    ...Object.values(more).map((part) => canonicalJson(part ?? null)),
  ])
  const head = JSON.stringify([baseUrl, model, fields, salt, outline])
  return sha256(head + messages.map(({ content }) => content).join(''))
}
