import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import { type Endpoint, takesNoReasoning } from '../config/endpoints.ts'
import type { CallError, FailureKind } from '../support/errors.ts'
import { failureOf, quote, readCompletion } from './completion.ts'
import { type Body, type Fields, REASONING_TOKENS, type Reply } from './exchange.ts'
import { createRoute, type Received } from './sdk.ts'
import { weightsOf } from './served-model.ts'

/** One attempt at one chat completion. Rejects with a `CallError`. */
export type Chat = (body: Body, signal: AbortSignal) => Promise<Reply>

const LISTING_TIMEOUT_MS = 10_000
const OVERFLOW =
  /context[ _](?:length|size|limit|window)|(?:prompt|input)s? (?:is )?too long|input token count|max_(?:model|seq)_len|tokens.? \+ .?max_/i
const WITHDRAWN =
  /\bmodel\b[^,]{0,80}\b(?:deprecated|decommissioned|retired|withdrawn|discontinued|shut down|no longer (?:available|supported|exists))|model_(?:deprecated|decommissioned)/i

/** A way round a field that a server refuses. */
interface Workaround {
  refusal: RegExp
  /** Gives nothing if the request does not have the field. */
  apply(fields: Fields): Fields | undefined
}

const UNSUPPORTED =
  /unsupported|not (?:permitted|allowed)|(?:not|n.t) support|unknown|unrecogni[sz]ed|deprecated|use .?max_completion_tokens/i

const RENAME_LIMIT: Workaround = {
  // A complaint about its value, such as an overflow, is no refusal of the field.
  refusal: new RegExp(`^(?=.*max_tokens)(?=.*(?:${UNSUPPORTED.source}))`, 'is'),
  apply({ max_tokens, ...rest }) {
    if (!max_tokens) return undefined
    // Only reasoning models refuse it, and their reasoning counts against the limit.
    const least = rest.reasoning_effort === 'none' ? 0 : REASONING_TOKENS
    return { max_completion_tokens: Math.max(Number(max_tokens), least), ...rest }
  },
}

/** In the order in which they are tried and applied. */
const WORKAROUNDS: Workaround[] = [
  {
    refusal: /reasoning_effort/,
    // Any other effort is the user's own choice, and must not be dropped in silence.
    apply: ({ reasoning_effort, ...rest }) => (reasoning_effort === 'none' ? rest : undefined),
  },
  RENAME_LIMIT,
  {
    refusal: /tool_choice/,
    apply: ({ tool_choice, ...rest }) => (tool_choice ? rest : undefined),
  },
  {
    refusal: /temperature/,
    apply: ({ temperature, ...rest }) => (temperature === undefined ? undefined : rest),
  },
  {
    refusal: /response_format|json_schema|structured output/i,
    apply: (fields) =>
      Object(fields.response_format).type === 'json_schema'
        ? { ...fields, response_format: { type: 'json_object' } }
        : undefined,
  },
  {
    refusal: /response_format|json_object|json mode/i,
    apply: ({ response_format, ...rest }) => (response_format ? rest : undefined),
  },
]

export function createChat(endpoint: Endpoint): Chat {
  const { model } = endpoint
  const complete = createRoute(endpoint, 'post', '/chat/completions')
  const list = createRoute(endpoint, 'get', '/models')
  const learnt = new Set<Workaround>(takesNoReasoning(model) ? [RENAME_LIMIT] : [])

  const listModels = async (): Promise<unknown> =>
    (await list(AbortSignal.timeout(LISTING_TIMEOUT_MS))).body

  async function chat(body: Body, signal: AbortSignal, tried: Workaround[] = []): Promise<Reply> {
    const fields = WORKAROUNDS.filter((each) => learnt.has(each) || tried.includes(each)).reduce(
      (rest, workaround) => workaround.apply(rest) ?? rest,
      body.fields,
    )
    const json = Object.assign({}, fields, { model, messages: body.messages })
    const received = await complete(signal, json)
    if (received.status >= 300) {
      const refusal = refusalOf(received)
      const workaround = WORKAROUNDS.find(
        (each) => each.refusal.test(refusal) && each.apply(fields),
      )
      if (!workaround) throw classify(received, endpoint)
      return chat(body, signal, [...tried, workaround])
    }
    // Only what has helped is remembered, so one odd prompt cannot change the later calls.
    for (const workaround of tried) learnt.add(workaround)
    const reply = readCompletion(received.body, fields)
    reply.weights = await weightsOf(reply, listModels)
    return reply
  }
  return chat
}

/** Servers put an error's fields under `error`, or beside it, or send only text. */
function errorOf({ status, body }: Received): {
  code: unknown
  param?: string
  message: string
  details: string
} {
  const error = Object(body).error ?? body
  const { code, type, param, message = error } = Object(error)
  const text = `${status} ${typeof message === 'string' ? message || '(no body)' : JSON.stringify(message)}`
  return { code, param: param ?? undefined, message: text, details: `${code} ${type} ${text}` }
}

function refusalOf(received: Received): string {
  const { param, message, details } = errorOf(received)
  if (![400, 422].includes(received.status) || OVERFLOW.test(details)) return ''
  // A message about one field may mention others.
  return param && UNSUPPORTED.test(details) ? `${param} unsupported` : (param ?? message)
}

function classify(received: Received, { role, baseUrl, model }: Endpoint): CallError {
  const prefix = `MEMTRIAL_${role.toUpperCase()}`
  const { status, headers, body } = received
  const { code, param = 'model', message, details } = errorOf(received)
  const fail = (kind: FailureKind, cure = ''): CallError =>
    failureOf(body, kind, `${quote(message)} ${cure}`.trim(), {
      cause: new Error(details),
      status,
      retryAfterMs: retryAfterMs(headers),
    })
  if (OVERFLOW.test(details)) {
    return fail(
      'permanent',
      "The prompt is too long: lower MEMTRIAL_TOP_K, or raise the model's context size.",
    )
  }
  if (status === 402 || code === 'insufficient_quota')
    return fail('fatal', 'Add credit to the account.')
  if (status === 401) return fail('fatal', `Check the key: ${prefix}_API_KEY or OPENAI_API_KEY.`)
  const isAboutModel = status < 429 && param === 'model'
  if (status === 410 || (isAboutModel && WITHDRAWN.test(details)))
    return fail('fatal', `"${model}" is withdrawn. Set ${prefix}_MODEL to a current model.`)
  if (status === 404 || status < 400 || code === 'model_not_found') {
    return fail(
      'fatal',
      `Check that ${baseUrl} still serves "${model}": ${prefix}_MODEL names the model, and ${prefix}_BASE_URL usually ends in /v1.`,
    )
  }
  const advice = headers.get('x-should-retry')
  if (advice === 'false') return fail('permanent')
  return fail(advice === 'true' && status !== 429 ? 'transient' : kindOfStatus(status))
}
