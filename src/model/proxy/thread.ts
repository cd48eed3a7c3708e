// The proxy's thread. It loads the rest at the first request, since most adapters make none.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { workerData } from 'node:worker_threads'
import type { Notice, ThreadData } from './channel.ts'
import type { Relay } from './relay.ts'

const data = workerData as ThreadData
let loading: Promise<Relay> | undefined

function relay(): Promise<Relay> {
  loading ??= import('./relay.ts').then(({ createRelay }) => createRelay(data))
  return loading
}

function announce(notice: Notice): void {
  data.port.postMessage(notice)
  Atomics.store(data.started, 0, 1)
  Atomics.notify(data.started, 0)
}

// Closing an idle connection could cross with the caller's next request.
const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 })
server.on('request', async (request, response) => (await relay()).answer(request, response))
server.on('upgrade', async (request, socket, head) => (await relay()).tunnel(request, socket, head))
server.on('error', ({ message }) => announce({ kind: 'broken', reason: message }))
server.listen(data.address, () =>
  announce({ kind: 'listening', port: (server.address() as AddressInfo).port }),
)
