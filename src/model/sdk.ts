// The `openai` SDK gives a request its URL and headers, and the one HTTP layer sends it.
import type { OpenAI } from 'openai'
import {
  basicAuthorization,
  type PlainReply,
  proxyHint,
  reasonOf,
  requestUrl,
} from '../calls/http.ts'
import type { Endpoint } from '../config/endpoints.ts'
import { CallError, isUserError } from '../support/errors.ts'
import { loadNow } from '../support/package.ts'
import { parseJson } from './completion.ts'

export interface Received extends Pick<PlainReply, 'status' | 'headers'> {
  /** Parsed, if it is JSON. */
  body: unknown
}

/** It follows no redirect, which is a mistake in the URL and must not take a prompt elsewhere. */
export type Route = (signal: AbortSignal, json?: object) => Promise<Received>

interface Envelope {
  url: string
  headers: Record<string, string>
}

/** Makes requests to one path of a model's API. It rejects only if there is no reply. */
export function createRoute(endpoint: Endpoint, method: 'get' | 'post', path: string): Route {
  const { role, baseUrl } = endpoint
  let envelope: Promise<Envelope> | undefined

  async function address(): Promise<Envelope> {
    const options = method === 'post' ? { method, path, body: {} } : { method, path }
    const { url, req } = await createClient(endpoint).buildRequest(options)
    return { url, headers: Object.fromEntries(req.headers) }
  }

  return async (signal, json) => {
    try {
      envelope ??= address()
      const { url, headers } = await envelope
      const request = { method: method.toUpperCase(), headers, body: JSON.stringify(json), signal }
      const reply = await requestUrl(url, request)
      const text = await reply.body.text()
      return { status: reply.status, headers: reply.headers, body: parseJson(text) ?? text }
    } catch (error) {
      if (isUserError(error)) throw error
      const message = `no reply from ${baseUrl} (${reasonOf(error)}). Check that the server is running, and MEMTRIAL_${role.toUpperCase()}_BASE_URL.${proxyHint()}`
      throw new CallError('transient', message, { cause: error })
    }
  }
}

function createClient({ baseUrl, apiKey }: Endpoint): OpenAI {
  const { OpenAI } = loadNow<typeof import('openai')>('openai')
  const url = new URL(baseUrl)
  const headers: Record<string, string> = {}
  if (url.username) headers.authorization = basicAuthorization(url)
  // Azure's deployment URLs take the key in a header of their own.
  if (apiKey && url.searchParams.has('api-version')) headers['api-key'] = apiKey
  return new OpenAI({
    baseURL: url.origin + url.pathname.replace(/\/chat\/completions\/?$/, ''),
    apiKey: apiKey ?? 'none',
    // The SDK would send the organisation and project in OPENAI_* to any host.
    ...(url.hostname !== 'api.openai.com' && { organization: null, project: null }),
    defaultQuery: Object.fromEntries(url.searchParams),
    defaultHeaders: headers,
  })
}
