// The `openai` SDK words each request, and the one HTTP layer sends it.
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

export interface ApiRequest {
  method: 'get' | 'post'
  path: string
  body?: object
}

export interface Received extends Pick<PlainReply, 'status' | 'headers'> {
  /** Parsed, if it is JSON. */
  body: unknown
}

/** It follows no redirect, which is a mistake in the URL and must not take a prompt elsewhere. */
export type Send = (request: ApiRequest, signal: AbortSignal) => Promise<Received>

export function createSender(endpoint: Endpoint): Send {
  const { role, baseUrl } = endpoint
  let client: OpenAI | undefined
  return async (request, signal) => {
    try {
      client ??= createClient(endpoint)
      const { url, req } = await client.buildRequest(request)
      const { status, headers, body } = await requestUrl(url, {
        method: request.method.toUpperCase(),
        headers: Object.fromEntries(req.headers),
        body: req.body as string | undefined,
        signal,
      })
      const text = await body.text()
      return { status, headers, body: parseJson(text) ?? text }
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
