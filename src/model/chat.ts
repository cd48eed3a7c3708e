import OpenAI, { APIError } from 'openai'
import type { Message } from '../benchmark/types.ts'
import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import type { Endpoint } from '../config/endpoints.ts'
import { CallError, codeOf, type FailureKind, isCallError, messageOf } from '../support/errors.ts'
import { extend } from '../support/extend.ts'
import { shorten } from '../support/terminal-text.ts'
import { readCompletion } from './completion.ts'
import { REASONING_TOKENS, type Reply } from './reply.ts'
import { createTransport } from './transport.ts'

type Fields = Record<string, unknown>

/** One attempt at one chat completion. Rejects with a `CallError`. */
export type Chat = (messages: Message[], fields: Fields, signal: AbortSignal) => Promise<Reply>

const OVERFLOW = /context_length_exceeded|maximum context length|exceed_context_size|context size/i

/** Ways round a field that a server refuses, tried in this order and then remembered. */
const WORKAROUNDS: { refusal: RegExp; apply(fields: Fields): Fields | undefined }[] = [
  {
    refusal: /max_tokens/,
    // Only reasoning models refuse it, and their reasoning counts against the limit.
    apply: ({ max_tokens, ...rest }) =>
      max_tokens
        ? { max_completion_tokens: Math.max(Number(max_tokens), REASONING_TOKENS), ...rest }
        : undefined,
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

export async function createChat(endpoint: Endpoint): Promise<Chat> {
  const client = await createClient(endpoint)
  const learnt = new Set<(typeof WORKAROUNDS)[number]>()

  const chat: Chat = async (messages, wanted, signal) => {
    const fields = WORKAROUNDS.filter((workaround) => learnt.has(workaround)).reduce(
      (rest, workaround) => workaround.apply(rest) ?? rest,
      wanted,
    )
    try {
      const body = extend(fields, { model: endpoint.model, messages })
      return readCompletion(await client.chat.completions.create(body, { signal }), fields)
    } catch (error) {
      if (isCallError(error)) throw error
      const refusal = refusalOf(error)
      const workaround = WORKAROUNDS.find(
        (each) => each.refusal.test(refusal) && each.apply(fields),
      )
      if (!workaround) throw classify(error, endpoint)
      learnt.add(workaround)
      return chat(messages, wanted, signal)
    }
  }
  return chat
}

async function createClient({ baseUrl, apiKey }: Endpoint): Promise<OpenAI> {
  const url = new URL(baseUrl)
  const headers: Record<string, string> = {}
  if (url.username) {
    const pair = decodeURIComponent(`${url.username}:${url.password}`)
    headers.authorization = `Basic ${Buffer.from(pair).toString('base64')}`
  }
  // Azure's deployment URLs take the key in a header of their own.
  if (apiKey && url.searchParams.has('api-version')) headers['api-key'] = apiKey
  // The SDK would send the organisation and project in OPENAI_* to any host.
  const isOpenAi = url.hostname === 'api.openai.com'
  return new OpenAI({
    baseURL: url.origin + url.pathname.replace(/\/chat\/completions\/?$/, ''),
    apiKey: apiKey ?? 'none',
    ...(!isOpenAi && { organization: null, project: null }),
    defaultQuery: Object.fromEntries(url.searchParams),
    defaultHeaders: headers,
    maxRetries: 0,
    // The caller's signal is the deadline.
    timeout: 2 ** 31 - 1,
    fetch: await createTransport(),
  })
}

function detailsOf(error: APIError): string {
  return `${error.code} ${error.type} ${error.message}`
}

function refusalOf(error: unknown): string {
  if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return ''
  return OVERFLOW.test(detailsOf(error)) ? '' : (error.param ?? error.message)
}

function classify(error: unknown, { role, baseUrl, model }: Endpoint): CallError {
  const prefix = `MEMTRIAL_${role.toUpperCase()}`
  if (!(error instanceof APIError) || error.status === undefined) {
    const reason = codeOf(error) ?? messageOf(error)
    const message = `no reply from ${baseUrl} (${reason}). Check that the server is running, and ${prefix}_BASE_URL.`
    return new CallError('transient', message, { cause: error })
  }
  const { status, headers } = error
  const fail = (kind: FailureKind, cure = ''): CallError =>
    new CallError(kind, `${shorten(error.message, 400)} ${cure}`.trim(), {
      status,
      retryAfterMs: retryAfterMs(headers),
    })
  if (OVERFLOW.test(detailsOf(error))) {
    return fail(
      'permanent',
      "The prompt is too long: lower MEMTRIAL_TOP_K, or raise the model's context size.",
    )
  }
  if (status === 402 || error.code === 'insufficient_quota')
    return fail('fatal', 'Add credit to the account.')
  if (status === 401) return fail('fatal', `Check the key: ${prefix}_API_KEY or OPENAI_API_KEY.`)
  if (status === 404 || status < 400 || error.code === 'model_not_found') {
    return fail(
      'fatal',
      `Check that ${baseUrl} serves "${model}": ${prefix}_BASE_URL usually ends in /v1, and ${prefix}_MODEL names the model.`,
    )
  }
  const advice = headers?.get('x-should-retry')
  if (advice === 'false') return fail('permanent')
  return fail(advice === 'true' && status !== 429 ? 'transient' : kindOfStatus(status))
}
