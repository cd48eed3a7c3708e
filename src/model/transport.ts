import http from 'node:http'
import https from 'node:https'

type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>

const PROXY_VARIABLE = /^https?_proxy$/i

/**
 * A `fetch` for the SDK. Node's own costs several times the CPU per call, and gives up on a slow
 * model after five minutes whatever the deadline.
 */
export async function createTransport(): Promise<Fetch> {
  const hasProxy = Object.entries(process.env).some(
    ([name, value]) => value && PROXY_VARIABLE.test(name),
  )
  const send = hasProxy ? await throughProxy() : direct()
  return async (url, init = {}) => {
    const { status, headers, body } = await send(new URL(String(url)), init)
    const pairs = Object.entries(headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ])
    if (status === 200) return successOf(body, pairs)
    const text = status < 400 ? body : asErrorBody(body)
    return new Response(text || null, { status, headers: pairs })
  }
}

/** What the SDK reads of a response. A real one, with its streams, costs more than the call. */
function successOf(body: string, headers: [string, string][]): Response {
  const response = {
    ok: true,
    status: 200,
    headers: new Map(headers),
    text: async () => body,
    json: async () => JSON.parse(body),
  }
  return response as unknown as Response
}

interface Received {
  status: number
  headers: Record<string, unknown>
  body: string
}

type Send = (url: URL, init: RequestInit) => Promise<Received>

function headersOf(init: RequestInit): Record<string, string> {
  return Object.fromEntries(
    init.headers instanceof Headers ? init.headers : new Headers(init.headers),
  )
}

function direct(): Send {
  // Idle sockets close before the usual five seconds after which servers drop them.
  const options = { keepAlive: true, timeout: 4000 }
  const agents = { plain: new http.Agent(options), secure: new https.Agent(options) }
  return (url, init) =>
    new Promise((resolve, reject) => {
      const [client, agent] =
        url.protocol === 'https:' ? [https, agents.secure] : [http, agents.plain]
      const { method, signal } = init
      const request = client.request(url, { method, agent, headers: headersOf(init) })
      signal?.addEventListener('abort', () => request.destroy(signal.reason))
      request.on('error', reject)
      request.on('response', (response) => {
        let body = ''
        response.setEncoding('utf8')
        response.on('data', (chunk) => {
          body += chunk
        })
        response.on('error', reject)
        response.on('end', () =>
          resolve({ status: response.statusCode ?? 500, headers: response.headers, body }),
        )
      })
      request.end(init.body)
    })
}

async function throughProxy(): Promise<Send> {
  const { EnvHttpProxyAgent, request } = await import('undici')
  const dispatcher = new EnvHttpProxyAgent({
    headersTimeout: 0,
    bodyTimeout: 0,
    proxyTunnel: false,
  })
  return async (url, init) => {
    const { statusCode, headers, body } = await request(url, {
      dispatcher,
      method: init.body ? 'POST' : 'GET',
      headers: headersOf(init),
      body: init.body ? String(init.body) : undefined,
      signal: init.signal,
    })
    return { status: statusCode, headers, body: await body.text() }
  }
}

/** The SDK keeps only a body's `error`, which some servers lack and others put a bill beside. */
function asErrorBody(body: string): string {
  try {
    const json = JSON.parse(body)
    const error = json?.error ?? json
    if (!json?.usage) return JSON.stringify({ error })
    const details = typeof error === 'string' ? { message: error } : error
    return JSON.stringify({ error: { ...details, usage: json.usage } })
  } catch {
    return body
  }
}
