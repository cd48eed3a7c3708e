import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import {
  behindGateway,
  redirectsOf,
  throughGateway,
  withoutProxy,
} from '../../../../src/model/proxy/variables.ts'
import { sendJson, serve } from '../../../support/server.ts'
import { chat, KEY, post, setUp, textOf } from './support.ts'

const failWith = (status, headers) => (_, response) => {
  sendJson(response, status, { error: { message: 'Scripted failure.' } }, headers)
  return true
}

test('errors and other requests pass as they are, with only the caller’s key', async () => {
  const { provider, start } = await setUp({ OPENAI_API_KEY: 'sk-of-the-environment' })
  const run = start()
  provider.intercept = failWith(429, { 'retry-after': '7' })
  const refused = await chat('Hello')
  expect([refused.status, refused.headers.get('retry-after'), await refused.json()]).toEqual([
    429,
    '7',
    { error: { message: 'Scripted failure.' } },
  ])

  provider.intercept = (_, response) => response.writeHead(201, { 'x-id': '1' }).end('Kept')
  const upload = await post('/files?purpose=x', {}, { headers: {}, body: 'bytes' })
  expect([upload.status, upload.headers.get('x-id'), await upload.text()]).toEqual([
    201,
    '1',
    'Kept',
  ])
  expect(provider.requests).toMatchObject([
    { headers: { authorization: `Bearer ${KEY}` } },
    { path: '/v1/files?purpose=x', body: 'bytes' },
  ])
  expect(provider.requests[1].headers).not.toHaveProperty('authorization')

  await post('/rerank', { query: 'Hello' })
  expect(await run.close()).toMatchObject({ calls: 1, costUsd: null })
  expect(process.env.OPENAI_BASE_URL).toBe(provider.env.OPENAI_BASE_URL)
})

test('only configured providers are reached, an adapter’s own and WebSockets included', async () => {
  const { provider, start } = await setUp()
  const other = createServer((_, response) => response.end('Other')).listen(0, '127.0.0.1')
  other.on('upgrade', (_, socket) =>
    socket.end('HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\nHi'),
  )
  onTestFinished(() => void other.close())
  await once(other, 'listening')
  const url = `http://127.0.0.1:${other.address().port}/api`
  start()
  const { origin } = new URL(process.env.OPENAI_BASE_URL)
  const statusOf = async (path) =>
    (await once(request(origin, { path }).end(), 'response'))[0].resume().statusCode
  expect([await statusOf(url), await statusOf('/_2/api'), await statusOf(url.slice(5))]).toEqual([
    404, 404, 404,
  ])
  expect(provider.requests).toHaveLength(1)

  const routed = throughGateway(url)
  expect([routed, behindGateway(routed), throughGateway(routed)]).toEqual([
    `${origin}/_2/api`,
    url,
    routed,
  ])
  expect(await textOf(fetch(routed))).toBe('Other')
  const upgrading = request(routed, {
    headers: { connection: 'upgrade', upgrade: 'websocket' },
  }).end()
  const [, socket, head] = await once(upgrading, 'upgrade')
  expect(head + (await socket.toArray()).join('')).toBe('Hi')
})

test('a stream is passed on as it comes, and one that breaks off is not replayed', async () => {
  const { provider, start } = await setUp()
  let upstream = null
  provider.intercept = (_, response) => {
    upstream = response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.write('data: {"choices":[{"delta":{"content":"First"}}]}\n\n')
    return true
  }
  const run = start({ budget: 100 })
  const ingesting = run.during('ingest', '', async () => {
    const reader = (await chat('Hello', { stream: true })).body.getReader()
    expect(Buffer.from((await reader.read()).value).toString()).toContain('First')
    upstream.end()
    await reader.read()
  })
  await expect(ingesting).rejects.toThrow('the stream broke off')

  // This server also refuses to count a stream's tokens.
  provider.intercept = (sent, response) => sent.body.stream_options && failWith(400)(sent, response)
  expect(await textOf(chat('Hello', { stream: true }))).toContain('[DONE]')
})

test('a failure spoils all that is then ingesting, unless a retry succeeds', async () => {
  const { provider, start } = await setUp()
  const { during } = start()
  async function outcomes(work) {
    let isDone = false
    const settled = await Promise.allSettled([
      during('ingest', 'The first history', () =>
        work().finally(() => {
          isDone = true
        }),
      ),
      during('ingest', 'The second history', () => vi.waitUntil(() => isDone, 60_000)),
      during('search', 'Some question?', () => vi.waitUntil(() => isDone, 60_000)),
    ])
    return settled.map(({ reason }) => reason?.kind ?? (reason ? 'own' : 'fine'))
  }
  provider.intercept = (sent, response) =>
    (sent.body.temperature || sent.body.input?.length === 2) && failWith(400)(sent, response)
  const failing = () => chat('The first history', { temperature: 1 })

  expect(await outcomes(failing)).toEqual(['permanent', 'permanent', 'fine'])
  expect(await outcomes(() => failing().then(() => Promise.reject(new Error('Seen'))))).toEqual([
    'own',
    'fine',
    'fine',
  ])
  expect(await outcomes(() => failing().then(() => chat('The first history. Try again.')))).toEqual(
    ['fine', 'fine', 'fine'],
  )
  const embed = (...input) => post('/embeddings', { input })
  expect(await outcomes(() => embed('a', 'b').then(() => embed('a')))).toEqual([
    'permanent',
    'permanent',
    'permanent',
  ])
  expect(
    await outcomes(() =>
      embed('c', 'd')
        .then(() => embed('c'))
        .then(() => embed('d')),
    ),
  ).toEqual(['fine', 'fine', 'fine'])

  const controller = new AbortController()
  provider.intercept = () => controller.abort() ?? sleep(1000, false)
  const impatient = () =>
    chat('The first history, slowly', {}, { signal: controller.signal }).catch(() => sleep(500))
  expect(await outcomes(impatient)).toEqual(['permanent', 'permanent', 'fine'])
})

test('a call belongs to the work that it quotes, or else to all in flight', async () => {
  const { start } = await setUp()
  const run = start()
  await chat('Before anything')
  await run.during('ingest', 'We adopted a puppy.', async () => {
    await chat('Alone')
    await run.during('search', 'What did we adopt?', async () => {
      await chat('Extract from: We adopted a puppy.')
      await post('/embeddings', { input: 'What did we adopt?' })
      await chat('Neither')
    })
  })
  const again = await run.during('search', 'What did we adopt?', () =>
    post('/embeddings', { input: 'What did we adopt?' }),
  )
  expect(run.entries.map(({ stage }) => stage)).toEqual([
    'other',
    'ingest',
    'ingest',
    'search',
    'mixed',
    'search',
  ])
  expect(again.isReplayed).toBe(true)
})

test('the budget is shared with the run’s own models, and passed by one call at most', async () => {
  const { provider, start } = await setUp()
  const run = start({ budget: 1.005 })
  const settle = await run.gateway.budget.reserve(() => ({ likelyUsd: 0.5, mostUsd: 0.5 }))
  settle(0.5)
  const swallowing = () =>
    Promise.all(Array.from({ length: 60 }, (_, number) => chat(`Fact ${number}`)))
  await expect(run.during('ingest', '', swallowing)).rejects.toThrow(
    /^The budget of \$1.005 is spent/,
  )
  expect(provider.usd).toBeGreaterThan(0.45)
  expect(provider.usd).toBeLessThan(0.505 + 0.02)
  expect([
    (await chat('Fact 99')).status,
    (await chat(provider.requests[0].body.messages[0].content)).status,
  ]).toEqual([402, 200])
})

test('a fixed address must be free, and cannot be its own provider', async () => {
  const { start } = await setUp()
  const taken = await serve(() => {})
  const { port } = new URL(taken.url)
  expect(() => start({ gatewayListen: port })).toThrow(/EADDRINUSE.*MEMTRIAL_GATEWAY_LISTEN/)
  await taken.close()
  const run = start({ gatewayListen: `127.0.0.1:${port}` })
  expect([process.env.OPENAI_BASE_URL, process.env.ANTHROPIC_BASE_URL]).toEqual([
    `${taken.url}/v1`,
    `${taken.url}/_anthropic`,
  ])
  await run.close()
  vi.stubEnv('OPENAI_BASE_URL', `http://localhost:${port}/v1`)
  expect(() => start({ gatewayListen: Number(port) })).toThrow('names the gateway itself')
})

test.each([
  [{}, {}],
  [
    { OPENAI_API_KEY: 'k' },
    { OPENAI_BASE_URL: 'https://api.openai.com/v1', OPENAI_API_BASE: 'https://api.openai.com/v1' },
  ],
  [{ OPENAI_API_KEY: 'k', OPENAI_API_BASE: 'http://a/v1' }, { OPENAI_API_BASE: 'http://a/v1' }],
  [
    { OPENAI_BASE_URL: 'http://a', OPENAI_API_BASE: 'http://b' },
    { OPENAI_BASE_URL: 'http://a', OPENAI_API_BASE: 'http://b' },
  ],
  [{ OPENAI_API_KEY: 'k', AZURE_OPENAI_ENDPOINT: 'https://a' }, {}],
  [{ ANTHROPIC_API_KEY: 'k', ANTHROPIC_BASE_URL: 'http://a' }, { ANTHROPIC_BASE_URL: 'http://a' }],
])('with %j no client changes its host', (env, expected) => {
  expect(Object.fromEntries(redirectsOf(env).map(({ variable, url }) => [variable, url]))).toEqual(
    expected,
  )
})

test('the address joins NO_PROXY in both spellings', () => {
  expect(withoutProxy({ no_proxy: 'a' }, 'h')).toEqual({ NO_PROXY: 'a,h', no_proxy: 'a,h' })
  expect(withoutProxy({ NO_PROXY: '*' }, 'h')).toEqual({ NO_PROXY: '*', no_proxy: '*' })
})
