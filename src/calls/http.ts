// The one way to the network, for models, adapters and downloads. It honours HTTP_PROXY,
// HTTPS_PROXY and NO_PROXY, and waits for a reply until the caller's signal says otherwise.
import type { IncomingHttpHeaders } from 'node:http'
import type { Dispatcher, RequestInit, Response } from 'undici'
import { codeOf, messageOf, UserError } from '../support/errors.ts'
import { loadNow } from '../support/package.ts'

/** As long as undici gives a direct connection. */
const TUNNEL_TIMEOUT_MS = 10_000
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/

type Undici = typeof import('undici')

let undici: Undici | undefined
const agents = new Map<string, Dispatcher>()

export type FetchOptions = Pick<RequestInit, 'method' | 'headers' | 'signal' | 'redirect'> & {
  body?: string | URLSearchParams | FormData
}

/** Like `fetch`: it follows redirects, encodes forms and unpacks compressed replies. */
export async function fetchUrl(url: string | URL, options: FetchOptions): Promise<Response> {
  const { undici, dispatcher } = connect(url)
  const { body } = options
  if (!(body instanceof FormData)) return undici.fetch(url, { ...options, body, dispatcher })
  // undici does not recognise the FormData of Node's own copy of it.
  const form = new undici.FormData()
  for (const [name, value] of body) form.append(name, value)
  return undici.fetch(url, { ...options, body: form, dispatcher })
}

export interface PlainRequest {
  method: string
  headers?: IncomingHttpHeaders
  body?: string | Uint8Array
  signal?: AbortSignal
}

export interface PlainReply {
  status: number
  headers: { get(name: string): string | null }
  allHeaders: IncomingHttpHeaders
  /** Pipe it, or read it with `text()`. Unread, it keeps its connection busy. */
  body: Dispatcher.ResponseData['body']
}

/** One exchange, with the bytes as they come, at a fraction of the CPU time of `fetchUrl`. */
export async function requestUrl(url: string | URL, request: PlainRequest): Promise<PlainReply> {
  const { undici, dispatcher } = connect(url)
  const { statusCode, headers, body } = await undici.request(url, { dispatcher, ...request })
  const get = (name: string): string | null => headers[name.toLowerCase()]?.toString() ?? null
  return { status: statusCode, headers: { get }, allHeaders: headers, body }
}

/** Switches a connection to another protocol, such as WebSocket. */
export async function upgradeUrl(
  url: string | URL,
  protocol: string,
  headers: IncomingHttpHeaders,
): Promise<Dispatcher.UpgradeData> {
  const { undici, dispatcher } = connect(url)
  return undici.upgrade(url, { protocol, headers, dispatcher })
}

/** Why a request got no reply, such as `ECONNREFUSED`. */
export function reasonOf(error: unknown): string {
  return codeOf(error) ?? messageOf(Object(error).cause ?? error)
}

/** A sentence to add to a failure that the proxy may have caused. Empty without a proxy. */
export function proxyHint(): string {
  const { httpProxy, httpsProxy } = proxies()
  return httpProxy || httpsProxy ? ' A proxy is set: name the host in NO_PROXY to bypass it.' : ''
}

export function basicAuthorization({ username, password }: URL): string {
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`
}

function proxies(): { httpProxy?: string; httpsProxy?: string } {
  const { http_proxy, HTTP_PROXY, https_proxy, HTTPS_PROXY } = process.env
  return { httpProxy: http_proxy ?? HTTP_PROXY, httpsProxy: https_proxy ?? HTTPS_PROXY }
}

/** A proxy on another machine cannot reach this one's loopback, so it must not get those requests. */
export function skipsProxy(url: string | URL): boolean {
  const { protocol, hostname } = new URL(url)
  const { httpProxy, httpsProxy } = proxies()
  const proxy = (protocol === 'https:' && httpsProxy) || httpProxy || ''
  return LOOPBACK.test(hostname) && URL.canParse(proxy) && !LOOPBACK.test(new URL(proxy).hostname)
}

function connect(url: string | URL): { undici: Undici; dispatcher: Dispatcher } {
  undici ??= loadNow<Undici>('undici')
  const isDirect = skipsProxy(url)
  const key = JSON.stringify([proxies(), isDirect])
  const dispatcher = agents.get(key) ?? createAgent(undici, isDirect)
  agents.set(key, dispatcher)
  return { undici, dispatcher }
}

function createAgent({ EnvHttpProxyAgent, Pool }: Undici, isDirect: boolean): Dispatcher {
  try {
    return new EnvHttpProxyAgent({
      noProxy: isDirect ? '*' : undefined,
      // Many proxies open tunnels to port 443 only.
      proxyTunnel: false,
      // Both limits are 300 s by default. As options of the agent, they would miss a proxy's pool.
      factory: (origin, options) =>
        new Pool(origin, { ...options, headersTimeout: 0, bodyTimeout: 0 }),
      clientFactory: (origin, options) =>
        new Pool(origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS }),
    })
  } catch (cause) {
    const message = 'HTTPS_PROXY and HTTP_PROXY must be URLs such as http://host:3128.'
    throw new UserError(message, { cause })
  }
}
