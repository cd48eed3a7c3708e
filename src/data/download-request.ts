import type { Response } from 'undici'
import { quotaResetMs, retryAfterMs } from '../calls/failure.ts'
import { basicAuthorization, fetchUrl, reasonOf } from '../calls/http.ts'
import { createThrottle, type Throttle } from '../calls/throttle.ts'
import { CallError, isUserError, UserError } from '../support/errors.ts'

const HUB = 'https://huggingface.co'
const REDIRECTS = [301, 302, 303, 307, 308]
const MAX_REDIRECTS = 20

export interface Source {
  url: string
  headers: Record<string, string>
}

/** Applies the mirror, `HF_ENDPOINT` and `HF_TOKEN`. Only the hub ever sees the token. */
export function resolveSource(pinnedUrl: string, mirror: string | undefined): Source {
  const { origin, pathname, search } = new URL(pinnedUrl)
  const hub = process.env.HF_ENDPOINT || HUB
  const base = mirror || (origin === HUB ? hub : origin)
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    const setting = mirror ? 'MEMTRIAL_MIRROR' : 'HF_ENDPOINT'
    throw new UserError(`${setting} must be a URL that starts with https:// or http://.`)
  }
  const url = new URL(`${base.replace(/\/+$/, '')}${pathname}${search}`)
  // Ranges count stored bytes, so the transfer must not be compressed.
  const headers: Source['headers'] = { 'accept-encoding': 'identity' }
  const token = process.env.HF_TOKEN?.trim()
  if (url.username || url.password) {
    headers.authorization = basicAuthorization(url)
  } else if (token && origin === HUB && URL.canParse(hub) && url.origin === new URL(hub).origin) {
    if (/[^!-~]/.test(token)) throw new UserError('HF_TOKEN is not a token. Copy it again.')
    headers.authorization = `Bearer ${token}`
  }
  return { url: `${url.origin}${url.pathname}${url.search}`, headers }
}

export interface RequestOptions {
  host: Host
  fromByte: number
  signal: AbortSignal
}

/** A response with the file or its rest. */
export async function requestFile(source: Source, options: RequestOptions): Promise<Response> {
  const response = await followRedirects(source, options)
  const { ok, status, headers } = response
  if (ok) return response
  await response.body?.cancel()
  const waitMs = retryAfterMs(headers) ?? (status === 429 ? quotaResetMs(headers) : undefined)
  // GitHub also refuses with 403.
  if (status === 429 || (status === 403 && waitMs !== undefined))
    throw new CallError('rate-limit', `HTTP ${status}`, { status, retryAfterMs: waitMs })
  const hint = status === 401 || status === 403 ? '; a gated file needs a valid HF_TOKEN' : ''
  const kind = status >= 500 || status === 408 ? 'transient' : 'permanent'
  throw new CallError(kind, `HTTP ${status}${hint}`, { status, retryAfterMs: waitMs })
}

/** `fetch` would hide that the host has answered, when the storage that it names stays silent. */
async function followRedirects(source: Source, options: RequestOptions): Promise<Response> {
  const { host, fromByte, signal } = options
  const headers = { ...source.headers }
  if (fromByte > 0) headers.range = `bytes=${fromByte}-`
  let url = new URL(source.url)
  for (let redirects = 0; ; redirects++) {
    const response = await fetchUrl(url, { headers, signal, redirect: 'manual' }).catch((cause) => {
      if (isUserError(cause)) throw cause
      const reason = reasonOf(cause)
      const isThere = host.hasAnswered || reason === 'ECONNRESET' || reason === 'UND_ERR_SOCKET'
      throw new CallError(isThere ? 'transient' : 'permanent', reason, { cause })
    })
    host.hasAnswered = true
    const location = REDIRECTS.includes(response.status) && response.headers.get('location')
    const next = location && URL.parse(location, url.href)
    if (!next || redirects === MAX_REDIRECTS) return response
    await response.body?.cancel()
    if (next.origin !== url.origin) delete headers.authorization
    url = next
  }
}

// Hugging Face counts requests in windows of five minutes.
const MAX_WAIT_MS = 360_000

/** What the downloads from one origin share. */
export interface Host {
  throttle: Throttle
  /** Until then, silence may mean that there is no network, and is not worth another try. */
  hasAnswered: boolean
}

/** Gives each URL's host. */
export function createHosts(log: (line: string) => void): (url: string) => Host {
  const hosts = new Map<string, Host>()

  function createHost(origin: string): Host {
    let announcedUntilMs = 0
    function onPause(waitMs: number): void {
      if (performance.now() < announcedUntilMs) return
      announcedUntilMs = performance.now() + waitMs
      log(`  ${origin} limits the rate of requests: waiting ${Math.ceil(waitMs / 1000)} s`)
    }
    const throttle = createThrottle({
      concurrency: Infinity,
      maxWaitMs: MAX_WAIT_MS,
      cure: 'Try again later, or set HF_TOKEN or MEMTRIAL_MIRROR.',
      onPause,
    })
    return { throttle, hasAnswered: false }
  }

  return (url) => {
    const { origin } = new URL(url)
    const host = hosts.get(origin) ?? createHost(origin)
    hosts.set(origin, host)
    return host
  }
}
