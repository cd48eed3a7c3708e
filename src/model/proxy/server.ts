// Starts the proxy's thread, and points this process and its children at it.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads'
import type { Env } from '../../config/variables.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { codeExtension, codeRoot } from '../../support/package.ts'
import { knownSecrets } from '../../support/redact.ts'
import type { Gateway } from '../gateway.ts'
import type { Notice, Route, ThreadData } from './channel.ts'
import { isHttp, redirectsOf, setRouter, withoutProxy } from './variables.ts'

const LOOPBACK = '127.0.0.1'
const START_TIMEOUT_MS = 60_000
const OFF = 'MEMTRIAL_GATEWAY=off runs without it.'

export interface ProxyServer {
  /** Whether the adapter itself has asked for a way through it. */
  readonly isChosen: boolean
  /** Delivers the notices that have been posted so far. */
  drain(): void
  /** Also puts the variables back. */
  close(): Promise<void>
}

/** No thread starts until there is a provider to serve. */
export function serveProxy(gateway: Gateway, onNotice: (notice: Notice) => void): ProxyServer {
  const { settings, budget, stop, log } = gateway
  const { port1: port, port2: threadPort } = new MessageChannel()
  const address = addressOf(settings.gatewayListen)
  const host = ['0.0.0.0', '::'].includes(address.host) ? LOOPBACK : address.host
  /** By prefix. */
  const origins = new Map<string, string>()
  const providerUrls = new Map<string, string>()
  const earlier: Env = {}
  let worker: Worker | undefined
  let hostAndPort = ''
  let isChosen = false

  function setVariables(values: Env): void {
    for (const name in values) if (!(name in earlier)) earlier[name] = process.env[name]
    for (const [name, value] of Object.entries(values)) {
      if (value === undefined) delete process.env[name]
      else process.env[name] = value
    }
  }

  /** It blocks, because an adapter asks for its address where it cannot wait. */
  function start(): void {
    const secrets = knownSecrets().filter(({ rank }) => rank === 'certain')
    const started = new Int32Array(new SharedArrayBuffer(4))
    worker = startThread({
      port: threadPort,
      started,
      address,
      settings,
      tally: budget.tally,
      secrets: secrets.map(({ value }) => value),
    })
    worker.on('error', (error) => stop.request(`The gateway failed: ${messageOf(error)}. ${OFF}`))
    worker.unref()
    Atomics.wait(started, 0, 0, START_TIMEOUT_MS)
    const notice: Notice | undefined = receiveMessageOnPort(port)?.message
    if (notice?.kind !== 'listening') {
      const reason = notice?.kind === 'broken' ? notice.reason : 'its thread did not start'
      const cure = settings.gatewayListen ? 'Set MEMTRIAL_GATEWAY_LISTEN to a free address.' : OFF
      throw new UserError(`The gateway cannot listen (${reason}). ${cure}`)
    }
    hostAndPort = `${host.includes(':') ? `[${host}]` : host}:${notice.port}`
    port.on('message', onNotice).unref()
    setVariables(withoutProxy(process.env, host))
  }

  const isOwn = (url: URL): boolean => [hostAndPort, `localhost:${address.port}`].includes(url.host)

  /** The path stays, since clients add to it and take from it. */
  function route(given: string, wanted?: string): string {
    if (!isHttp(given)) return given
    if (!worker) start()
    const url = new URL(given)
    if (isOwn(url)) return given
    const known = [...origins].find(([, origin]) => origin === url.origin)?.[0]
    const prefix =
      wanted !== undefined && !origins.has(wanted) ? wanted : (known ?? `/_${origins.size}`)
    origins.set(prefix, url.origin)
    port.postMessage({ prefix, origin: url.origin } satisfies Route)
    const routed = given.replace(/^\w+:\/\/([^/?]*@)?[^/?]*/, `http://$1${hostAndPort}${prefix}`)
    providerUrls.set(routed, given)
    return routed
  }

  function redirect(): void {
    const redirects = redirectsOf(process.env)
    if (settings.gatewayListen && redirects.length === 0)
      throw new UserError(
        'MEMTRIAL_GATEWAY_LISTEN needs a provider to forward to. Set OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or their API keys.',
      )
    for (const { variable, url, prefix } of redirects) {
      const routed = route(url, prefix)
      if (routed === url)
        throw new UserError(
          `${variable} names the gateway itself. Give that address to the backend's server only, and here name the provider.`,
        )
      setVariables({ [variable]: routed })
      if (settings.gatewayListen) log.once(`The gateway serves ${url} at ${routed}`)
    }
  }

  async function close(): Promise<void> {
    setRouter(undefined)
    setVariables(earlier)
    await worker?.terminate()
    drain()
    port.close()
  }

  function drain(): void {
    if (!worker) return
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
      onNotice(next.message)
  }

  try {
    if (settings.gateway !== 'off') {
      redirect()
      setRouter({
        through(url) {
          isChosen = true
          return route(url)
        },
        behind: (url) => providerUrls.get(url) ?? url,
      })
    }
  } catch (error) {
    void close()
    throw error
  }
  return {
    get isChosen() {
      return isChosen
    },
    drain,
    close,
  }
}

function addressOf(listen = ''): ThreadData['address'] {
  const [, host, port = 0] = /^(?:\[?(.*?)\]?:)?(\d+)$/.exec(listen) ?? []
  return { host: host || LOOPBACK, port: Number(port) }
}

function startThread(workerData: ThreadData): Worker {
  const path = join(codeRoot, 'src', 'model', 'proxy', `thread${codeExtension}`)
  const options = { workerData, transferList: [workerData.port], execArgv: [] }
  if (codeExtension !== '.ts') return new Worker(pathToFileURL(path), options)
  // Node 20 cannot load TypeScript by itself.
  const [jiti, file] = [createRequire(path).resolve('jiti'), path].map((text) =>
    JSON.stringify(text),
  )
  return new Worker(`require(${jiti}).createJiti(${file}).import(${file})`, {
    ...options,
    eval: true,
  })
}
