import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import { type PlainReply, proxyHint, reasonOf, requestUrl } from '../../calls/http.ts'
import { CallError } from '../../support/errors.ts'
import type { Relayed } from './call.ts'

const HOP_BY_HOP =
  /^(?:host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/

/** A provider's reply, read to its end. `text` is what the caller has yet to get. */
export interface Received {
  status: number
  headers: IncomingHttpHeaders
  text: string
}

export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)))
}

export async function forward({ url, method, headers, bytes }: Relayed): Promise<PlainReply> {
  try {
    return await requestUrl(url, { method, headers, body: bytes.length > 0 ? bytes : undefined })
  } catch (error) {
    const message = `no reply from ${url.origin} (${reasonOf(error)}).${proxyHint()}`
    throw new CallError('transient', message, { cause: error })
  }
}

/** Forwards a request whose reply will be read: the caller's own, or with another body. */
export async function forwardToRead(relayed: Relayed, body?: object): Promise<PlainReply> {
  const bytes = body ? Buffer.from(JSON.stringify(body)) : relayed.bytes
  const headers = { ...relayed.headers, 'content-length': undefined, 'accept-encoding': 'identity' }
  const reply = await forward({ ...relayed, headers, bytes })
  const { 'content-length': _length, ...allHeaders } = endToEnd(reply.allHeaders)
  return { ...reply, allHeaders }
}

export async function readAll({ status, allHeaders, body }: PlainReply): Promise<Received> {
  return { status, headers: allHeaders, text: await body.text() }
}

export function send(response: ServerResponse, { status, headers, text }: Received): void {
  if (!response.headersSent)
    response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(text) })
  response.end(text)
}

/** In a shape that both OpenAI's and Anthropic's clients read. */
export function sendError(response: ServerResponse, status: number, reason: string): void {
  const error = { type: 'gateway_error', message: `memtrial's gateway: ${reason}` }
  const text = JSON.stringify({ type: 'error', error })
  send(response, { status, headers: { 'content-type': 'application/json' }, text })
}
