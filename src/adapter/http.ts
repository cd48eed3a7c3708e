import type { Response } from 'undici'
import type { z } from 'zod'
import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import { type FetchOptions, fetchUrl, proxyHint, reasonOf } from '../calls/http.ts'
import { isRetryable, withRetries } from '../calls/retry.ts'
import type { Awaitable, Call } from '../contract/adapter.ts'
import { CallError, isUserError } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'

const MAX_QUOTED_CHARACTERS = 400
/** What proxies answer for a host that they may not or cannot reach. */
const PROXY_STATUSES = [403, 502, 503, 504]

export interface HttpOptions {
  /** The backend's name, for error messages. */
  service: string
  baseUrl: string
  headers?: Record<string, string> | ((call: Call) => Awaitable<Record<string, string>>)
  /** What to do when the key is refused, such as "Check ACME_API_KEY." */
  keyCure?: string
  /** What to do when nothing listens at the URL, such as the command that starts the server. */
  serverCure?: string
}

export interface HttpRequest<Reply> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'
  path: string
  query?: Record<string, string | number | boolean | string[] | undefined>
  /** Sent as JSON, unless it is form data. */
  body?: unknown
  headers?: Record<string, string>
  /** Checks the reply's JSON. Without it the body is ignored. */
  reply?: z.ZodType<Reply>
  /** Results for statuses that are no failure here, such as `{ 404: [] }`. */
  onStatus?: Record<number, NoInfer<Reply>>
  /** A POST or PATCH that is safe to send twice, such as a search. */
  idempotent?: boolean
}

export type Http = <Reply = void>(request: HttpRequest<Reply>, call: Call) => Promise<Reply>

/** JSON over HTTP with checked replies. A write is sent again only after a rate limit. */
export function createHttp(options: HttpOptions): Http {
  return (request, call) => {
    const idempotent = request.idempotent ?? !['POST', 'PATCH'].includes(request.method)
    return sendRequest(call, () => send(options, request, call), idempotent)
  }
}

/** One request of an adapter's call, with its waits for a rate limit and its retries. */
export function sendRequest<Reply>(
  { throttle, retries = 0, signal }: Call,
  attempt: () => Promise<Reply>,
  idempotent: boolean,
): Promise<Reply> {
  const mayResend = (error: CallError): boolean =>
    idempotent ? isRetryable(error) : error.kind === 'rate-limit'
  const paced = throttle ? () => throttle(attempt, mayResend) : attempt
  return withRetries(paced, { retries, signal, shouldRetry: mayResend })
}

async function send<Reply>(
  options: HttpOptions,
  request: HttpRequest<Reply>,
  call: Call,
): Promise<Reply> {
  const what = `${options.service} ${request.method} ${request.path}`
  const init = await requestInit(options, request, call)
  let response: Response
  let text: string
  try {
    response = await fetchUrl(urlOf(options.baseUrl, request), init)
    text = await response.text()
  } catch (cause) {
    if (isUserError(cause)) throw cause
    const cure = options.serverCure ?? 'Check that the server is running and the URL is right.'
    const problem = `${what} got no reply from ${options.baseUrl} (${reasonOf(cause)}).`
    throw new CallError('transient', `${problem} ${cure}${proxyHint()}`, { cause })
  }
  const { status, headers } = response
  if (request.onStatus && status in request.onStatus) return request.onStatus[status] as Reply
  if (response.ok)
    return request.reply ? readReply(request.reply, text, what) : (undefined as Reply)
  const keyCure = status === 401 || status === 403 ? (options.keyCure ?? '') : ''
  const hint = PROXY_STATUSES.includes(status) ? proxyHint() : ''
  const message = `${what} answered ${status}: ${shorten(text, MAX_QUOTED_CHARACTERS)} ${keyCure}${hint}`
  throw new CallError(kindOfStatus(status), message.trim(), {
    status,
    retryAfterMs: retryAfterMs(headers),
  })
}

async function requestInit(
  options: HttpOptions,
  { method, body, headers }: HttpRequest<unknown>,
  call: Call,
): Promise<FetchOptions> {
  // A request for a token must not queue behind the request that needs it.
  const common =
    typeof options.headers === 'function'
      ? await options.headers({ ...call, throttle: undefined })
      : options.headers
  const isForm = body instanceof FormData || body instanceof URLSearchParams
  const isJson = body !== undefined && !isForm
  return {
    method,
    headers: {
      accept: 'application/json',
      ...(isJson && { 'content-type': 'application/json' }),
      ...common,
      ...headers,
    },
    body: isForm ? body : JSON.stringify(body),
    signal: call.signal,
  }
}

function urlOf(baseUrl: string, { path, query = {} }: HttpRequest<unknown>): URL {
  const url = new URL(baseUrl.replace(/\/+$/, '') + path)
  for (const [name, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) url.searchParams.append(name, String(item))
  }
  return url
}

function readReply<Reply>(schema: z.ZodType<Reply>, text: string, what: string): Reply {
  let json: unknown
  try {
    json = text === '' ? null : JSON.parse(text)
  } catch {
    const quoted = shorten(text, MAX_QUOTED_CHARACTERS)
    throw new CallError('transient', `${what} did not answer with JSON: ${quoted}`)
  }
  const result = schema.safeParse(json)
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new CallError(
    'permanent',
    `${what} answered in an unexpected shape, at "${issue?.path.join('.')}": ${issue?.message}. ` +
      'Check that the server is a version that this adapter supports (see `memtrial adapters`).',
  )
}
