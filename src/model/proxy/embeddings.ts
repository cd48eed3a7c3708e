// Embeddings are cached input by input, so that a batch of another shape still finds them.
import { z } from 'zod'
import { estimateTokens } from '../../text/tokens.ts'
import { parseJson } from '../completion.ts'
import type { Bill } from '../exchange.ts'
import type { Billed } from '../meter.ts'
import { type BackendCall, type Json, refusal } from './call.ts'
import { outlineOf } from './outline.ts'
import { isFailure, readReply } from './protocols.ts'
import { forwardToRead, type Received, readAll, send } from './wire.ts'

const entrySchema = z.object({
  /** 32-bit floats in base64, a quarter of the size of their JSON. */
  vector: z.string(),
  model: z.string().nullable(),
  /** Its share of its batch's bill. */
  tokens: z.number().optional(),
  billedUsd: z.number().optional(),
})
type Entry = z.infer<typeof entrySchema>

interface Input {
  /** A text, or its tokens. */
  given: unknown
  text: string
  key: string
  entry?: Entry
}

interface Embedded extends Billed {
  received: Received
  vectors: (string | undefined)[]
}

export async function embed(call: BackendCall): Promise<void> {
  const { input, encoding_format: format, user: _user, ...fields } = call.body
  const isBatch = Array.isArray(input) && typeof input[0] !== 'number'
  const settings = outlineOf(fields)
  const inputs = (isBatch ? input : [input]).map((given): Input => {
    const { text } = call.mask.apply(outlineOf(given), true)
    return { given, text, key: call.keyOf(settings + text) }
  })
  call.begin({ inputs: inputs.map(({ text }) => text) })
  const isPlain = [undefined, null, 'float', 'base64'].includes(format as string)
  const isReplaying = call.isReplaying && isPlain && !fields.output_dtype
  if (isReplaying) for (const each of inputs) each.entry = call.find(each.key, entrySchema)

  const found = inputs.filter(({ entry }) => entry)
  const missing = inputs.filter(({ entry }) => !entry)
  let headers: Received['headers'] = { 'content-type': 'application/json' }
  if (missing.length > 0 || inputs.length === 0) {
    const embedded = await fromModel(call, missing, found.length > 0)
    if (!embedded) return
    const isReadable = embedded.vectors.length === missing.length && embedded.vectors.every(Boolean)
    if (!isReadable && found.length > 0) throw new Error('The provider left out some embeddings.')
    if (!isReplaying || !isReadable) {
      call.end()
      return send(call.response, embedded.received)
    }
    keep(call, missing, embedded)
    headers = embedded.received.headers
  }
  if (found.length > 0)
    call.book(
      billOf(found),
      found.map(({ key }) => key),
    )
  call.end()
  // Made from the entries also the first time, so that a replay gives the very same numbers.
  send(call.response, { status: 200, headers, text: JSON.stringify(replyOf(inputs, format)) })
}

async function fromModel(
  call: BackendCall,
  inputs: Input[],
  isPart: boolean,
): Promise<Embedded | undefined> {
  const inputTokens = inputs.reduce((sum, { given }) => sum + sizeOf(given), 0)
  const embedded = await call.pay({ inputTokens, limit: 0 }, async () => {
    const part = isPart ? { ...call.body, input: inputs.map(({ given }) => given) } : undefined
    const received = await readAll(await forwardToRead(call, part))
    const { data, ...reply }: Json = Object(parseJson(received.text))
    if (received.status !== 200 || !data || isFailure(reply)) throw refusal(received)
    const items = Array.isArray(data) ? data.toSorted((a, b) => a.index - b.index) : []
    return {
      ...readReply([reply]),
      received,
      vectors: items.map(({ embedding }) => pack(embedding)),
    }
  })
  if (embedded) call.book(embedded)
  return embedded
}

function keep(call: BackendCall, inputs: Input[], embedded: Embedded): void {
  const { usage, billedUsd, model = null, vectors } = embedded
  const size = inputs.reduce((sum, { given }) => sum + sizeOf(given), 0)
  for (const [place, input] of inputs.entries()) {
    // A call beside this one may have stored it meanwhile, and a run must see one vector.
    input.entry = call.find(input.key, entrySchema)
    if (input.entry) continue
    const share = sizeOf(input.given) / size
    input.entry = {
      vector: vectors[place] as string,
      model,
      tokens: usage ? usage.inputTokens * share : undefined,
      billedUsd: billedUsd && billedUsd * share,
    }
    call.keep(input.key, input.entry)
  }
}

function sizeOf(given: unknown): number {
  return Math.max(1, Array.isArray(given) ? given.length : estimateTokens(String(given)))
}

function billOf(inputs: Input[]): Bill {
  const entries = inputs.map(({ entry }) => entry as Entry)
  const total = (field: 'tokens' | 'billedUsd'): number | undefined =>
    entries.every((entry) => entry[field] !== undefined)
      ? entries.reduce((sum, entry) => sum + (entry[field] ?? 0), 0)
      : undefined
  const tokens = total('tokens')
  const usage = tokens === undefined ? null : { inputTokens: Math.round(tokens), outputTokens: 0 }
  return { usage, billedUsd: total('billedUsd'), model: entries[0]?.model }
}

function replyOf(inputs: Input[], format: unknown): Json {
  const { usage, model } = billOf(inputs)
  const tokens = usage?.inputTokens ?? 0
  const data = inputs.map(({ entry }, index) => {
    const { vector } = entry as Entry
    return { object: 'embedding', index, embedding: format === 'base64' ? vector : unpack(vector) }
  })
  return { object: 'list', data, model, usage: { prompt_tokens: tokens, total_tokens: tokens } }
}

function pack(embedding: unknown): string | undefined {
  if (typeof embedding === 'string') return embedding
  if (!Array.isArray(embedding) || typeof embedding[0] !== 'number') return undefined
  return Buffer.from(Float32Array.from(embedding).buffer).toString('base64')
}

function unpack(vector: string): number[] {
  // Copied, since a small Buffer shares its memory with others.
  return Array.from(new Float32Array(Uint8Array.from(Buffer.from(vector, 'base64')).buffer))
}
