import { z } from 'zod'
import { kindOfStatus } from '../calls/failure.ts'
import { CallError, type CallErrorOptions, type FailureKind } from '../support/errors.ts'
import { redact } from '../support/redact.ts'
import { shorten } from '../support/terminal-text.ts'
import { estimateTokens } from '../text/tokens.ts'
import { type Bill, BilledError, type Reply, type ToolCall } from './exchange.ts'

const contentParts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join(''))

// Some servers give no id, or the arguments as an object.
const toolCallsSchema = z
  .array(
    z.looseObject({
      id: z.string().nullish(),
      function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
    }),
  )
  .transform((calls): ToolCall[] =>
    calls.map(({ id, index: _index, function: { name, arguments: given = {} }, ...rest }, at) => ({
      type: 'function',
      ...rest,
      id: id || `call${at}`,
      function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
    })),
  )

const choiceSchema = z.object({
  // A gateway or server that fails midway still sends the text so far.
  finish_reason: z
    .string()
    .regex(/^(?!(?:error|abort)$)/)
    .nullish(),
  error: z.null().optional(),
  message: z.object({
    content: z.union([z.string(), contentParts]).nullish(),
    refusal: z.string().nullish(),
    tool_calls: toolCallsSchema.nullish(),
    reasoning: z.string().nullish().catch(null),
    reasoning_content: z.string().nullish().catch(null),
  }),
})

const count = z.number().nonnegative().optional().catch(undefined)

const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z
    .object({ cached_tokens: count, cache_write_tokens: count })
    .nullish()
    .catch(null),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish().catch(null),
  reasoning_tokens: count,
  cost: z
    .union([z.number().nonnegative(), z.object({ total_cost: z.number().nonnegative() })])
    .optional()
    .catch(undefined),
  // With the user's own key behind OpenRouter, `cost` is only the router's fee.
  is_byok: z.boolean().optional().catch(undefined),
  cost_details: z.object({ upstream_inference_cost: count }).nullish().catch(null),
})
type Usage = z.infer<typeof usageSchema>

const completionSchema = z.object({
  model: z.string().nullish(),
  system_fingerprint: z.string().nullish(),
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: usageSchema.nullish().catch(null),
})

const compiledCompletionSchema = z.compile(completionSchema)

// Some gateways report a failure inside a 200.
const innerErrorSchema = z.object({ error: z.object({ code: z.number() }) })

/** Makes a server's text fit for a message. Redacted first, since half a secret would be missed. */
export function quote(text: string): string {
  return shorten(redact(text), 400)
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function readCompletion(body: unknown, sent: Reply['sent']): Reply {
  const parsed = compiledCompletionSchema.safeParse(body)
  if (!parsed.success) {
    const status = innerErrorSchema.safeParse(body).data?.error.code
    const message = `the reply is not a finished chat completion: ${quote(JSON.stringify(body) ?? '')}`
    throw failureOf(body, status ? kindOfStatus(status) : 'transient', message, { status })
  }
  const { model, system_fingerprint, choices, usage } = parsed.data
  const [{ message, finish_reason }] = choices
  const { reasoningTokens, ...bill } = readUsage(usage ?? {})
  const reasoning = message.reasoning_content ?? message.reasoning ?? ''
  return {
    text: message.content ?? '',
    ...(message.tool_calls?.length && {
      toolCalls: message.tool_calls,
      reasoning: message.reasoning_content ?? undefined,
    }),
    finishReason: message.refusal ? 'content_filter' : (finish_reason ?? null),
    model: model ?? null,
    systemFingerprint: system_fingerprint ?? null,
    ...bill,
    reasoningTokens: reasoningTokens || estimateTokens(reasoning) || undefined,
    sent,
  }
}

/** A failure, with the bill that its body may carry. */
export function failureOf(
  body: unknown,
  kind: FailureKind,
  message: string,
  options: CallErrorOptions,
): CallError {
  const { usage, error } = Object(body)
  const bill = readBill(usage ?? error?.usage)
  return bill.usage || bill.billedUsd !== undefined
    ? new BilledError(kind, message, options, bill)
    : new CallError(kind, message, options)
}

/** Reads the `usage` of a chat completion, whatever it has. */
export function readBill(usage: unknown): Bill {
  return readUsage(usageSchema.safeParse(usage).data ?? {})
}

function readUsage(usage: Usage): Bill & { reasoningTokens: number } {
  const { prompt_tokens: prompt, completion_tokens: completion = 0, total_tokens: total } = usage
  const reported = usage.completion_tokens_details?.reasoning_tokens ?? usage.reasoning_tokens ?? 0
  const billedUsd = billedUsdOf(usage)
  // Servers that do not count fill in zeros.
  if (prompt === undefined || prompt + completion === 0)
    return { usage: null, billedUsd, reasoningTokens: reported }

  // Some leave cached tokens out of the prompt's count, and reasoning out of the completion's.
  const cachedInputTokens = usage.prompt_tokens_details?.cached_tokens
  const cacheWriteTokens = usage.prompt_tokens_details?.cache_write_tokens || undefined
  const cached = cachedInputTokens ?? 0
  const inputTokens = cached > prompt ? prompt + cached : prompt
  const outputTokens = Math.max(
    reported > completion ? completion + reported : completion,
    (total ?? 0) - inputTokens,
  )
  return {
    usage: { inputTokens, outputTokens, cachedInputTokens, cacheWriteTokens },
    billedUsd,
    reasoningTokens: reported || outputTokens - completion,
  }
}

function billedUsdOf({ cost, is_byok, cost_details }: Usage): number | undefined {
  if (typeof cost !== 'number') return cost?.total_cost
  return cost + ((is_byok && cost_details?.upstream_inference_cost) || 0)
}
