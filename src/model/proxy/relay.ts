import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { receiveMessageOnPort } from 'node:worker_threads'
import { upgradeUrl } from '../../calls/http.ts'
import { isCallError, messageOf } from '../../support/errors.ts'
import type { Log } from '../../support/log.ts'
import { learnSecrets } from '../../support/redact.ts'
import { parseJson, quote } from '../completion.ts'
import { createGateway } from '../gateway.ts'
import { type BackendCall, createCall, type Relayed } from './call.ts'
import type { Notice, Route, ThreadData } from './channel.ts'
import { embed } from './embeddings.ts'
import { generate } from './generation.ts'
import { createMask } from './outline.ts'
import { protocolOf } from './protocols.ts'
import { endToEnd, forward, sendError } from './wire.ts'

const KEY_HEADERS = ['authorization', 'x-api-key', 'api-key']
const FREE_ENDPOINTS = /\/(?:count_tokens|input_tokens|moderations|(?:de)?tokenize|show)$/

export interface Relay {
  answer(request: IncomingMessage, response: ServerResponse): Promise<void>
  tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>
}

/** Passes a backend's requests to its providers, through a gateway that shares the run's budget. */
export function createRelay({ port, settings, tally, secrets }: ThreadData): Relay {
  const post = (notice: Notice): void => port.postMessage(notice)
  const logAt = (level: keyof Log) => (message: string) => post({ kind: 'log', level, message })
  const log = { info: logAt('info'), once: logAt('once'), debug: logAt('debug') }
  const isReplaying = settings.gateway === 'on' && settings.cacheMode !== 'off'
  const gateway = createGateway(settings, log, {
    tally,
    spentUsd: () => 0,
    addSpentUsd: (usd) => post({ kind: 'spent', usd }),
  })
  const { stop } = gateway
  stop.signal.addEventListener('abort', () => post({ kind: 'stop', reason: stop.reason ?? '' }))
  const mask = createMask(settings.gatewayIgnore)
  const shared = { gateway, post, mask, isReplaying, written: new Set<string>() }
  const origins = new Map<string, string>()
  const keys = new Set<unknown>()
  learnSecrets({ apiKeys: secrets })

  /** Only the path comes from the caller, so no request can choose its host. */
  function upstreamOf(path = ''): URL | undefined {
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
      const { prefix, origin }: Route = next.message
      origins.set(prefix, origin)
    }
    const prefix = /^\/_\w+(?=[/?]|$)/.exec(path)?.[0] ?? ''
    const origin = origins.get(prefix)
    return origin && path.startsWith('/') ? new URL(origin + path.slice(prefix.length)) : undefined
  }

  async function dispatch(relayed: Relayed): Promise<void> {
    const { url, method, bytes } = relayed
    const body = method === 'POST' ? Object(parseJson(bytes.toString())) : {}
    const protocol = protocolOf(url, body)
    const isPaid = protocol || (body.model && !FREE_ENDPOINTS.test(url.pathname))
    if (!isPaid) return passThrough(relayed)
    const call = createCall(shared, relayed, body)
    try {
      if (protocol === 'embeddings') await embed(call)
      else await (protocol ? generate(call, protocol) : passThrough(relayed, call))
    } catch (error) {
      call.end({ failure: messageOf(error) })
      throw error
    }
  }

  return {
    async answer(request, response) {
      const { method = 'GET', headers } = request
      for (const key of KEY_HEADERS.map((name) => headers[name])) {
        if (key && !keys.has(key)) learnSecrets({ apiKey: key })
        keys.add(key)
      }
      try {
        const url = upstreamOf(request.url)
        if (!url) return sendError(response, 404, 'No provider is configured for this path.')
        const bytes = Buffer.concat(await request.toArray())
        await dispatch({ url, method, headers: endToEnd(headers), bytes, response })
      } catch (error) {
        // A stream that broke must not look whole.
        if (response.headersSent) response.destroy()
        else sendError(response, stop.wasCauseOf(error) ? 402 : 502, quote(messageOf(error)))
        if (!isCallError(error)) log.debug(`gateway: ${messageOf(error)}`)
      }
    },
    async tunnel(request, socket, head) {
      socket.on('error', () => {})
      try {
        const { upgrade: protocol = '' } = request.headers
        const url = upstreamOf(request.url) ?? ''
        const far = await upgradeUrl(url, protocol, endToEnd(request.headers))
        const lines = Object.entries(far.headers).map(([name, value]) => `${name}: ${value}\r\n`)
        socket.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join('')}\r\n`)
        far.socket.write(head)
        await Promise.allSettled([pipeline(socket, far.socket), pipeline(far.socket, socket)])
      } catch {
        socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n')
      }
    },
  }
}

/** `call` is given where the request names a model, so that its unknown cost is counted as such. */
async function passThrough(relayed: Relayed, call?: BackendCall): Promise<void> {
  call?.begin({ inputs: [relayed.bytes.toString()] })
  const { status, allHeaders, body } = await forward(relayed)
  if (status < 300) call?.book({ usage: null })
  call?.end({
    failure: status === 429 || status >= 500 ? `${status} from the provider` : undefined,
  })
  await pipeline(body, relayed.response.writeHead(status, endToEnd(allHeaders)))
}
