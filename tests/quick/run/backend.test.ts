import { expect, test } from 'vitest'
import { createHttp } from '../../../src/adapter/http.ts'
import { createStop } from '../../../src/calls/stop.ts'
import { createBackend } from '../../../src/run/stores/backend.ts'
import { sendJson, serve } from '../../support/server.ts'

const silent = { info() {}, once() {}, debug() {} }
const settings = { concurrency: 1, retries: 0, adapterTimeoutMs: 20 }
const backend = createBackend({ name: 'mine' }, settings, createStop(), silent)

test('a call that hangs fails at its deadline, and a copy of its signal is aborted', async () => {
  let copy: { signal: AbortSignal }
  const hanging = backend.read('search', (call) => {
    copy = { ...call }
    return new Promise(() => {})
  })
  await expect(hanging).rejects.toThrow(/mine failed in search: no reply within 20 ms/)
  expect(copy.signal.aborted).toBe(true)
})

test('a signal that is first read after the deadline is aborted too', async () => {
  let kept: { signal: AbortSignal }
  const hanging = backend.write('add', (call) => {
    kept = call
    return new Promise(() => {})
  })
  await expect(hanging).rejects.toThrow('MEMTRIAL_ADAPTER_TIMEOUT_MS')
  expect(kept.signal.aborted).toBe(true)
})

test('an adapter may replace the signal before it passes the call on', async () => {
  const { signal } = new AbortController()
  const { value } = await backend.read('search', (call) => Object.assign(call, { signal }).signal)
  expect(value).toBe(signal)
})

test('a method that throws at once fails its call and frees its slot', async () => {
  const throwing = backend.read('search', () => {
    throw new Error('no index')
  })
  await expect(throwing).rejects.toThrow('mine failed in search: no index')
  expect((await backend.read('search', () => [])).value).toEqual([])
})

function backendWith(more, stop = createStop()) {
  return createBackend(
    { name: 'mine' },
    { ...settings, rateLimitWaitMs: 60_000, ...more },
    stop,
    silent,
  )
}

test('a call of several requests waits out a rate limit, which is neither lateness nor latency', async () => {
  const paths = []
  const { url } = await serve((request, response) => {
    const isRefused = paths.push(request.url) === 2
    sendJson(response, isRefused ? 429 : 200, {}, { 'retry-after': '3' })
  })
  const http = createHttp({ service: 'Mine', baseUrl: url })
  const { durationMs } = await backendWith({ adapterTimeoutMs: 2500 }).write(
    'add',
    async (call) => {
      for (const path of ['/one', '/two']) await http({ method: 'POST', path }, call)
    },
  )
  expect(paths).toEqual(['/one', '/two', '/two'])
  expect(durationMs).toBeLessThan(3000)
})

test('a request for a token does not wait for the request that needs it', async () => {
  let count = 0
  const { url } = await serve((request, response) => {
    const isRefused = request.url === '/search' && ++count < 3
    sendJson(response, isRefused ? 429 : 200, {}, { 'retry-after-ms': '1' })
  })
  const login = createHttp({ service: 'Login', baseUrl: url })
  const headers = (call) => login({ method: 'POST', path: '/token' }, call).then(() => ({}))
  const http = createHttp({ service: 'Mine', baseUrl: url, headers })
  await backendWith({ adapterTimeoutMs: 20_000 }).read('search', (call) =>
    http({ method: 'GET', path: '/search' }, call),
  )
  expect(count).toBe(3)
})

test.each([
  [30, /has stopped answering/, 12],
  [3, undefined, 18],
])('of %i calls that hang, only a long row stops the run', async (count, reason, mostAttempts) => {
  const stop = createStop()
  const hanging = backendWith({ retries: count > 3 ? 5 : 1 }, stop)
  let attempts = 0
  const work = () => new Promise(() => attempts++)
  await Promise.allSettled(Array.from({ length: count }, () => hanging.read('search', work)))
  expect(stop.reason).toEqual(reason && expect.stringMatching(reason))
  expect(attempts).toBeLessThanOrEqual(mostAttempts)
})
