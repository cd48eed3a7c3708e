import { z } from 'zod'
import { kindOfStatus } from '../calls/failure.ts'
import { CallError } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'
import type { Reply } from './reply.ts'

const contentParts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join(''))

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
  }),
})

const completionSchema = z.object({
  model: z.string().nullish(),
  system_fingerprint: z.string().nullish(),
  choices: z.tuple([choiceSchema], choiceSchema),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
    })
    .nullish()
    .catch(null),
})

const compiledCompletionSchema = z.compile(completionSchema)

// Some gateways report a failure inside a 200.
const innerErrorSchema = z.object({ error: z.object({ code: z.number() }) })

export function readCompletion(body: unknown, sent: Reply['sent']): Reply {
  const parsed = compiledCompletionSchema.safeParse(body)
  if (!parsed.success) {
    const status = innerErrorSchema.safeParse(body).data?.error.code
    const quoted = shorten(JSON.stringify(body) ?? '', 300)
    const kind = status ? kindOfStatus(status) : 'transient'
    throw new CallError(kind, `the reply is not a finished chat completion: ${quoted}`, { status })
  }
  const { model, system_fingerprint, choices, usage } = parsed.data
  const [{ message, finish_reason }] = choices
  return {
    text: message.content ?? '',
    finishReason: message.refusal ? 'content_filter' : (finish_reason ?? null),
    model: model ?? null,
    systemFingerprint: system_fingerprint ?? null,
    usage: usage
      ? {
          inputTokens: usage.prompt_tokens,
          outputTokens: usage.completion_tokens,
          cachedInputTokens: usage.prompt_tokens_details?.cached_tokens ?? undefined,
        }
      : null,
    sent,
  }
}
