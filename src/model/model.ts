import type { Endpoint, Role } from '../config/endpoints.ts'
import type { JudgeRequest } from '../contract/benchmark.ts'
import { messageOf } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'
import { estimateTokens } from '../text/tokens.ts'
import { type Account, createGateway, type Gateway, type GatewayOptions } from './gateway.ts'
import { withoutReasoning } from './reasoning.ts'
import { REASONING_TOKENS, type Reading, type Reply } from './reply.ts'
import { type Fields, limitName, limitOf, withLimit } from './request.ts'
import type { ModelContext } from './services.ts'

const DEFAULT_MAX_TOKENS = 1024

export interface ModelRequest<Value> extends JudgeRequest<Value> {
  /** Tells repeated judgings of one prompt apart, so that each is a call of its own. */
  vote?: number
  account?: Account
}

/** Asks for an answer or a verdict. All that is not about reading one is the gateway's. */
export interface Model {
  gateway: Gateway
  ask<Value>(request: ModelRequest<Value>): Promise<Value>
}

export function createModel(
  endpoint: Endpoint,
  context: ModelContext,
  options?: GatewayOptions,
): Model {
  const gateway = createGateway(endpoint, context, options)
  /** The limit for every call, once reasoning has used up a smaller one. */
  let raisedLimit = 0

  function ask<Value>(request: ModelRequest<Value>): Promise<Value> {
    const fields = fieldsOf(request, endpoint)
    let askedLimit = 0

    function nextFields(flawed: Reply[]): Fields | undefined {
      const last = flawed.at(-1)
      if (!last)
        return raisedLimit > (limitOf(fields) ?? Infinity) ? withLimit(fields, raisedLimit) : fields
      const sentLimit = limitOf(last.sent)
      if (sentLimit && isCutByReasoning(last)) {
        const larger = raisedLimit || largerLimit(sentLimit)
        if (larger <= sentLimit || askedLimit > 0) return undefined
        askedLimit = larger
        return withLimit(fields, larger)
      }
      // An unreadable reply is paid for, so it gets one more try rather than all the retries.
      return flawed.length > Math.min(1, context.settings.retries) ? undefined : nextFields([])
    }

    function read(reply: Reply): Reading<Value> {
      // Remembered only now that the server has accepted it.
      raisedLimit = Math.max(raisedLimit, askedLimit)
      return readReply(reply, request, endpoint.role)
    }

    const { messages, vote: salt, account } = request
    return gateway.send({ body: { messages, fields }, salt, account, read, nextFields })
  }

  return { gateway, ask }
}

function fieldsOf({ json, maxTokens }: ModelRequest<unknown>, { params }: Endpoint): Fields {
  const format =
    typeof json === 'object'
      ? { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema: json } }
      : { type: 'json_object' }
  const fields: Fields = { temperature: 0 }
  if (!('max_completion_tokens' in params)) fields.max_tokens = maxTokens ?? DEFAULT_MAX_TOKENS
  if (json) fields.response_format = format
  for (const [name, value] of Object.entries(params)) {
    // A null in the user's params removes a field.
    if (value === null) delete fields[name]
    else fields[name] = value
  }
  return fields
}

/** A long answer that was cut is still scored. A cut verdict is not, nor what reasoning left over. */
function readReply<Value>(reply: Reply, request: JudgeRequest<Value>, role: Role): Reading<Value> {
  const flawed = (flaw: string): Reading<Value> => ({ valid: false, flaw })
  if (reply.finishReason === 'content_filter')
    return flawed('refused the request, or a content filter blocked it.')
  if (isCut(reply) && (role === 'judge' || isCutByReasoning(reply)))
    return flawed(`ran out of tokens. ${limitAdvice(reply, role)}`)
  const text = withoutReasoning(reply.text)
  if (text === '') return flawed('gave an empty reply.')
  try {
    return { valid: true, value: request.read(text) }
  } catch (error) {
    return flawed(`gave an unreadable reply (${messageOf(error)}): ${shorten(text, 200)}`)
  }
}

/** Gateways pass on other vendors' words for `length`. */
export function isCut({ finishReason }: Reply): boolean {
  return /^(?:length|model_length|max_(?:output_)?tokens)$/i.test(finishReason ?? '')
}

/** More of the limit went on reasoning than on the answer, whether the server says so or not. */
function isCutByReasoning(reply: Reply): boolean {
  if (!isCut(reply)) return false
  const answerTokens = estimateTokens(withoutReasoning(reply.text))
  const knownTokens = estimateTokens(reply.text) - answerTokens + (reply.reasoningTokens ?? 0)
  // No tokenizer is this far from the estimate.
  const hasHiddenTokens = (reply.usage?.outputTokens ?? 0) > 8 * answerTokens + 100
  return knownTokens >= answerTokens || hasHiddenTokens
}

function largerLimit(tokens: number): number {
  return Math.max(REASONING_TOKENS, 4 * tokens)
}

function limitAdvice({ sent }: Reply, role: Role): string {
  const limit = limitOf(sent)
  const params = JSON.stringify({ [limitName(sent)]: largerLimit(limit ?? 0) })
  const setting = `MEMTRIAL_${role.toUpperCase()}_PARAMS='${params}'`
  return limit
    ? `Raise the limit: ${setting}.`
    : `Raise the server's context size or its own output limit, or set one: ${setting}.`
}
