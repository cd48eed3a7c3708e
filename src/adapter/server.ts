import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { isCallError, UserError } from '../support/errors.ts'
import { type Child, type ChildOptions, startChild } from './child.ts'
import { pollUntil } from './wait.ts'

const POLL_MS = 200
const DEFAULT_START_TIMEOUT_MS = 300_000

export interface ServerOptions extends ChildOptions {
  /** Where it will listen. `{port}` here takes a free port, which the command gets as PORT. */
  url: string
  startTimeoutMs?: number
}

/** Starts a server, and waits until its port is open. `{port}` is filled in the command and `env`. */
export async function startServer(options: ServerOptions): Promise<{ url: string; child: Child }> {
  const { command, env = {}, startTimeoutMs = DEFAULT_START_TIMEOUT_MS } = options
  const url = options.url.replace('{port}', String(await freePort()))
  const { hostname, port: given, protocol } = new URL(url)
  const port = given || (protocol === 'https:' ? '443' : '80')
  const isUp = (): Promise<boolean> => isListening(hostname, Number(port))
  if (await isUp()) {
    throw new UserError(
      `Something already listens at ${hostname}:${port}, and would be measured in place of the ` +
        'server that `command` starts. Stop it, change the port, or leave out `command`.',
    )
  }
  const fill = (text: string): string => text.replaceAll('{port}', port)
  const variables = Object.entries(env).map(([name, value]) => [name, value && fill(value)])
  bypassProxy(`${hostname}:${port}`)
  const child = startChild({
    ...options,
    command: typeof command === 'string' ? fill(command) : command.map(fill),
    env: { PORT: port, ...Object.fromEntries(variables) },
  })

  const end = new AbortController()
  child.ended.then((error) => end.abort(error))
  const timer = setTimeout(() => {
    const problem =
      `Nothing listened at ${hostname}:${port} within ${startTimeoutMs} ms. The server must use ` +
      'the port in the variable PORT. For a slow start, raise the option `startTimeoutMs`.'
    end.abort(new UserError([problem, ...child.lastLines()].join('\n')))
  }, startTimeoutMs)
  try {
    await pollUntil(isUp, { signal: end.signal, pollMs: POLL_MS })
  } catch {
    const { reason } = end.signal
    await child.stop()
    throw isCallError(reason) ? new UserError(reason.message, { cause: reason }) : reason
  } finally {
    clearTimeout(timer)
  }
  child.keepAlive(false)
  return { url, child }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

async function isListening(hostname: string, port: number): Promise<boolean> {
  // A URL has an IPv6 address in brackets.
  const socket = connect(port, hostname.replace(/^\[|\]$/g, ''))
  try {
    await once(socket, 'connect')
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}

/** A proxy could not reach a server that we start, and should not see what is sent to it. */
function bypassProxy(address: string): void {
  const listed = process.env.no_proxy ?? process.env.NO_PROXY
  if (listed === '*') return
  const list = listed ? `${listed},${address}` : address
  Object.assign(process.env, { no_proxy: list, NO_PROXY: list })
}
