import OpenAI, { APIError } from 'openai'
import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import { type Endpoint, takesNoReasoning } from '../config/endpoints.ts'
import { CallError, codeOf, type FailureKind, isCallError, messageOf } from '../support/errors.ts'
import { redact } from '../support/redact.ts'
import { shorten } from '../support/terminal-text.ts'
import { failureOf, readCompletion } from './completion.ts'
import type { Reply } from './reply.ts'
import type { Body } from './request.ts'
import { createTransport } from './transport.ts'
import { weightsOf } from './weights.ts'
import { RENAME_LIMIT, UNSUPPORTED, WORKAROUNDS, type Workaround } from './workarounds.ts'

/** One attempt at one chat completion. Rejects with a `CallError`. */
export type Chat = (body: Body, signal: AbortSignal) => Promise<Reply>

const OVERFLOW =
  /context[ _](?:length|size|limit|window)|(?:prompt|input)s? (?:is )?too long|input token count|max_(?:model|seq)_len|tokens.? \+ .?max_/i
const WITHDRAWN =
  /\bmodel\b[^,]{0,80}\b(?:deprecated|decommissioned|retired|withdrawn|discontinued|shut down|no longer (?:available|supported|exists))|model_(?:deprecated|decommissioned)/i

export async function createChat(endpoint: Endpoint): Promise<Chat> {
  const client = await createClient(endpoint)
  // Redacted first, since half a secret would not be recognised.
  const quote = (text: string): string => shorten(redact(text), 400)
  const learnt = new Set<Workaround>(takesNoReasoning(endpoint.model) ? [RENAME_LIMIT] : [])

  async function chat(body: Body, signal: AbortSignal, tried: Workaround[] = []): Promise<Reply> {
    const fields = WORKAROUNDS.filter((each) => learnt.has(each) || tried.includes(each)).reduce(
      (rest, workaround) => workaround.apply(rest) ?? rest,
      body.fields,
    )
    try {
      const request = { ...fields, model: endpoint.model, messages: body.messages }
      const completion = await client.chat.completions.create(request, { signal })
      // Only what has helped is remembered, so one odd prompt cannot change the later calls.
      for (const workaround of tried) learnt.add(workaround)
      const reply = readCompletion(completion, fields, quote)
      reply.weights = await weightsOf(client, reply)
      return reply
    } catch (error) {
      if (isCallError(error)) throw error
      const refusal = refusalOf(error)
      const workaround = WORKAROUNDS.find(
        (each) => each.refusal.test(refusal) && each.apply(fields),
      )
      if (!workaround) throw classify(error, endpoint, quote)
      return chat(body, signal, [...tried, workaround])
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
  if (OVERFLOW.test(detailsOf(error))) return ''
  // A message about one field may mention others.
  const isUnsupported = error.param && UNSUPPORTED.test(detailsOf(error))
  return isUnsupported ? `${error.param} unsupported` : (error.param ?? error.message)
}

function classify(
  error: unknown,
  { role, baseUrl, model }: Endpoint,
  quote: (text: string) => string,
): CallError {
  const prefix = `MEMTRIAL_${role.toUpperCase()}`
  if (!(error instanceof APIError) || error.status === undefined) {
    const reason = codeOf(error) ?? messageOf(error)
    const message = `no reply from ${baseUrl} (${reason}). Check that the server is running, and ${prefix}_BASE_URL.`
    return new CallError('transient', message, { cause: error })
  }
  const { status, headers } = error
  const fail = (kind: FailureKind, cure = ''): CallError =>
    failureOf(error.error, kind, `${quote(error.message)} ${cure}`.trim(), {
      cause: error,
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
  const isAboutModel = status < 429 && (error.param ?? 'model') === 'model'
  if (status === 410 || (isAboutModel && WITHDRAWN.test(detailsOf(error))))
    return fail('fatal', `"${model}" is withdrawn. Set ${prefix}_MODEL to a current model.`)
  if (status === 404 || status < 400 || error.code === 'model_not_found') {
    return fail(
      'fatal',
      `Check that ${baseUrl} still serves "${model}": ${prefix}_MODEL names the model, and ${prefix}_BASE_URL usually ends in /v1.`,
    )
  }
  const advice = headers?.get('x-should-retry')
  if (advice === 'false') return fail('permanent')
  return fail(advice === 'true' && status !== 429 ? 'transient' : kindOfStatus(status))
}
