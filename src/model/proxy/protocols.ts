// What the proxy must know of each protocol: what a reply cost, and whether it is whole.
import { parseJson, readBill } from '../completion.ts'
import type { Billed } from '../meter.ts'
import type { Json } from './call.ts'

export type Protocol = 'chat' | 'responses' | 'messages'

const TEXT_FIELDS = ['content', 'text', 'arguments', 'partial_json', 'delta']
const LAST_EVENTS = ['response.completed', 'response.incomplete', 'message_stop']
const FAILED_EVENTS = ['error', 'response.failed']

export function protocolOf({ pathname }: URL, body: Json): Protocol | 'embeddings' | undefined {
  const path = pathname.replace(/\/$/, '')
  if (path.endsWith('/chat/completions') && body.messages) return 'chat'
  if (path.endsWith('/messages') && body.messages) return 'messages'
  if (path.endsWith('/embeddings') && body.input) return 'embeddings'
  // A background response is only a ticket for a later one.
  return path.endsWith('/responses') && body.input && !body.background ? 'responses' : undefined
}

/** A stream's events, each with the blank line that ends it. The last may be unfinished. */
export function splitEvents(stream: string): string[] {
  return stream.split(/(?<=\n\r?\n)/)
}

export function dataOf(event: string): Json {
  const lines = event.match(/(?<=^data: ?).*/gm) ?? []
  return Object(parseJson(lines.join('\n')))
}

function finishReasonsOf({ choices }: Json): unknown[] {
  return Array.isArray(choices) ? choices.flatMap((choice) => choice?.finish_reason || []) : []
}

/** Whether a reply, or an event of a stream, reports a failure under the status 200. */
export function isFailure(data: Json): boolean {
  const hasFailed = FAILED_EVENTS.includes(String(data.type)) || data.status === 'failed'
  const isBroken = finishReasonsOf(data).some((reason) => reason === 'error' || reason === 'abort')
  return Boolean(data.error) || hasFailed || isBroken
}

export function isLast(event: string, data: Json): boolean {
  const isDone = /^data: ?\[DONE\]/m.test(event)
  return isDone || LAST_EVENTS.includes(String(data.type)) || finishReasonsOf(data).length > 0
}

/** Each piece of generated text in a reply or an event, as its holder and its field. */
export function* textFields(value: unknown): Generator<[holder: Json, field: string]> {
  if (typeof value !== 'object' || value === null) return
  for (const [field, item] of Object.entries(value)) {
    if (typeof item === 'string' && TEXT_FIELDS.includes(field)) yield [value as Json, field]
    else yield* textFields(item)
  }
}

/** `parts` is a whole reply, or the data of a stream's events. */
export function readReply(parts: Json[]): Billed {
  const usage: Json = {}
  let model: unknown
  for (const part of parts) {
    const whole = Object(part.response ?? part.message ?? part)
    const given = Object.entries(Object(whole.usage)).filter(([, count]) => count !== null)
    Object.assign(usage, Object.fromEntries(given))
    model = whole.model || model
  }
  // A streamed response gives its text in pieces, and then whole again.
  const pieces = parts.filter(({ type }) => !/^response\.(?!.*\.delta$)/.test(String(type)))
  const text = Array.from(textFields(pieces), ([holder, field]) => holder[field]).join('')
  return { ...readBill(asChatUsage(usage)), model: model ? String(model) : null, text }
}

function asChatUsage(usage: Json): Json {
  if (usage.input_tokens === undefined || usage.prompt_tokens !== undefined) return usage
  // Anthropic counts what its prompt cache read and wrote beside the input.
  const read = Number(usage.cache_read_input_tokens ?? 0)
  const written = Number(usage.cache_creation_input_tokens ?? 0)
  return {
    ...usage,
    prompt_tokens: Number(usage.input_tokens) + read + written,
    completion_tokens: usage.output_tokens,
    prompt_tokens_details: usage.input_tokens_details ?? {
      cached_tokens: read,
      cache_write_tokens: written,
    },
  }
}
