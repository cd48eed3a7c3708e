// Chat completions, responses and Anthropic's messages, whole or streamed.
import { z } from 'zod'
import type { PlainReply } from '../../calls/http.ts'
import { redactData } from '../../support/redact.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { parseJson } from '../completion.ts'
import { type Exchange, limitOf, replySchema } from '../exchange.ts'
import type { Billed } from '../meter.ts'
import { type BackendCall, type Json, refusal } from './call.ts'
import { type Masked, outlineOf, restore } from './outline.ts'
import { dataOf, isFailure, isLast, type Protocol, readReply, splitEvents } from './protocols.ts'
import { forwardToRead, type Received, readAll, send } from './wire.ts'

const entrySchema = replySchema.pick({ usage: true, billedUsd: true, model: true }).extend({
  contentType: z.string(),
  body: z.string(),
  values: z.array(z.string()),
  days: z.array(z.string()),
  /** It is empty, or not the JSON that was asked for, so a caller may well ask again. */
  isDubious: z.boolean(),
})
type Entry = z.infer<typeof entrySchema>

interface Generated extends Billed {
  /** All that the caller gets. */
  body: string
  rest: Received
}

/** The dubious replies that have been given once. */
const given = new Set<string>()
const refusingUsage = new Set<string>()

export async function generate(call: BackendCall, protocol: Protocol): Promise<void> {
  const { body, gateway, mask, response } = call
  const masked = mask.apply(outlineOf(body))
  const key = call.keyOf(masked.text)
  call.begin({ outline: masked.text })
  const exchangeOf = (reply: Entry | undefined, cached: boolean): Exchange<Entry | undefined> => ({
    key,
    reply,
    cached,
    valid: reply !== undefined,
    costUsd: null,
    durationMs: 0,
  })
  // A conversation that the provider keeps changes with each call.
  if (!call.isReplaying || body.conversation) return void (await fromModel(call, protocol, masked))

  const { reply, cached } = await gateway.send({
    key,
    accepts: (entry) => !(entry?.isDubious && given.has(key)),
    fromCache: async () => exchangeOf(call.find(key, entrySchema), true),
    fromModel: async () => exchangeOf(await fromModel(call, protocol, masked, key), false),
  })
  if (reply?.isDubious) given.add(key)
  if (!reply || !cached) return
  mask.adopt(reply.days)
  call.book(reply, [key])
  call.end()
  const text = restore(reply.body, isStream(reply.contentType), reply.values, masked.values)
  send(response, { status: 200, headers: { 'content-type': reply.contentType }, text })
}

/** Also answers the caller, and with a `key` stores the reply first. */
async function fromModel(
  call: BackendCall,
  protocol: Protocol,
  { text, values, days }: Masked,
  key?: string,
): Promise<Entry | undefined> {
  const limit = limitOf(call.body) ?? (Number(call.body.max_output_tokens) || undefined)
  const generated = await call.pay({ inputTokens: estimateTokens(text), limit }, () =>
    ask(call, protocol),
  )
  if (!generated) return undefined
  const { usage, billedUsd, model = null, rest } = generated
  const entry = {
    usage,
    billedUsd,
    model,
    contentType: String(rest.headers['content-type'] ?? 'application/json'),
    body: redactData(generated.body),
    values: values.map(redactData),
    days,
    isDubious: isDubious(call.body, generated),
  }
  if (key) call.keep(key, entry)
  call.book(entry)
  call.end()
  send(call.response, rest)
  return entry
}

const isStream = (contentType: unknown): boolean => /event-stream/.test(String(contentType))

async function ask(call: BackendCall, protocol: Protocol): Promise<Generated> {
  const { body, url } = call
  const options = Object(body.stream_options)
  // A streamed chat completion has no token counts unless it asks for them.
  const addsUsage =
    protocol === 'chat' &&
    body.stream === true &&
    !options.include_usage &&
    !refusingUsage.has(url.origin)
  const counted = { ...body, stream_options: { ...options, include_usage: true } }
  let reply = await forwardToRead(call, addsUsage ? counted : undefined)
  if (addsUsage && (reply.status === 400 || reply.status === 422)) {
    await reply.body.dump()
    reply = await forwardToRead(call)
    if (reply.status === 200) refusingUsage.add(url.origin)
  }
  if (reply.status === 200 && isStream(reply.allHeaders['content-type']))
    return relayStream(call, reply, addsUsage)

  const rest = await readAll(reply)
  const data = parseJson(rest.text)
  const isWhole = rest.status === 200 && data instanceof Object && !isFailure(data as Json)
  if (!isWhole) throw refusal(rest)
  return { ...readReply([data as Json]), body: rest.text, rest }
}

/** Passes events on as they come, but for the last ones: the call is booked before it can end. */
async function relayStream(
  { response }: BackendCall,
  { status, allHeaders: headers, body }: PlainReply,
  hidesUsage: boolean,
): Promise<Generated> {
  const parts: Json[] = []
  let passed = ''
  let held = ''
  let isEnding = false

  function take(event: string): void {
    const data = dataOf(event)
    parts.push(data)
    isEnding ||= isLast(event, data) || isFailure(data)
    // A caller that did not ask for the counts does not expect an event without choices.
    if (hidesUsage && data.usage && !Object(data.choices).length) return
    if (isEnding) held += event
    else {
      passed += event
      response.write(event)
    }
  }

  response.writeHead(status, headers).flushHeaders()
  const decoder = new TextDecoder()
  let unfinished = ''
  for await (const chunk of body) {
    const events = splitEvents(unfinished + decoder.decode(chunk, { stream: true }))
    unfinished = /\n\r?\n$/.test(events.at(-1) ?? '') ? '' : (events.pop() ?? '')
    events.forEach(take)
  }
  take(unfinished)
  const rest = { status, headers, text: held }
  if (!isEnding || parts.some(isFailure)) throw refusal(rest, `the stream broke off. ${held}`)
  return { ...readReply(parts), body: passed + held, rest }
}

function isDubious(body: Json, { text }: Generated): boolean {
  const format = Object(body.response_format ?? Object(body.text).format)
  if (!/^json/.test(format.type)) return text.trim() === '' && !body.tools
  return parseJson(/[{[].*[}\]]/s.exec(text)?.[0] ?? '') === undefined
}
