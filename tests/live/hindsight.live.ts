import { expect, test } from 'vitest'
import { longSession, QUERY } from '../quick/adapters/kit/drive.ts'
import { PRICED, reworded, usdOf } from './support/gateway.ts'
import { pythonEnv } from './support/install.ts'
import { startModel, toolCalls } from './support/model.ts'
import { startPostgres } from './support/postgres.ts'
import { freePort, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive, runSample } from './support/suite.ts'

const KEY = 'live-test-key'

/** Each line of dialogue becomes a fact, and nothing is worth an observation. */
function chat({ body, user }) {
  if (body.tools) return reflect(body)
  if (!user.includes('Extract facts from')) return { creates: [], updates: [], deletes: [] }
  const lines = user.split('\nContent:\n').at(-1).split('\n').filter(Boolean)
  const unknown = { when: 'N/A', where: 'N/A', who: 'N/A', why: 'N/A' }
  return { facts: lines.map((what) => ({ what, ...unknown, fact_type: 'world' })) }
}

function reflect({ messages, tools, tool_choice }) {
  const found = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  if (found.join().includes('Biscuit') && tools.some((tool) => tool.function.name === 'done')) {
    return toolCalls('done', { answer: 'Biscuit' })
  }
  const forced = tool_choice?.function?.name ?? (tools.length === 1 && tools[0].function.name)
  return toolCalls(forced || 'recall', { query: QUERY.text, reason: 'to find it' })
}

/** `modelUrl` is where the server is told its model is, if not at the scripted one. */
async function start(script = chat, modelUrl = undefined) {
  // It does not start with the newest openai package.
  const packages = ['hindsight-api-slim==1.1.0', 'openai<3']
  const { bin } = await pythonEnv('hindsight', packages, { python: '3.12' })
  const model = await startModel({ chat: script })
  const database = await startPostgres()
  const port = await freePort()
  const settings = {
    HOST: '127.0.0.1',
    PORT: port,
    DATABASE_URL: database.url,
    TENANT_EXTENSION: 'hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension',
    TENANT_API_KEY: KEY,
    LLM_PROVIDER: 'openai',
    LLM_BASE_URL: modelUrl ?? model.url,
    LLM_API_KEY: model.key,
    LLM_MODEL: 'scripted',
    LLM_MAX_RETRIES: 0,
    EMBEDDINGS_PROVIDER: 'openai',
    EMBEDDINGS_OPENAI_BASE_URL: modelUrl ?? model.url,
    EMBEDDINGS_OPENAI_API_KEY: model.key,
    EMBEDDINGS_OPENAI_MODEL: 'scripted',
    // Or the server would ask its embedder as it starts, when no run is listening.
    ...(modelUrl && { EMBEDDINGS_OPENAI_DIMENSIONS: model.dimensions }),
    RERANKER_PROVIDER: 'rrf',
    WORKER_MAX_RETRIES: 0,
  }
  const baseUrl = `http://127.0.0.1:${port}`
  await startServer('hindsight', bin('hindsight-api'), [], {
    url: `${baseUrl}/health`,
    env: Object.fromEntries(
      Object.entries(settings).map(([name, value]) => [`HINDSIGHT_API_${name}`, String(value)]),
    ),
  })
  const env = { HINDSIGHT_BASE_URL: baseUrl, HINDSIGHT_API_KEY: KEY }
  return { env, model }
}

const system = await start()

describeLive('hindsight', () => system)

test('reports its version, and answers natively', async () => {
  const { adapter, store, call } = await filledStore('hindsight', system)
  expect(adapter.version).toBe('1.1.0')
  const answer = await call((context) => store.answer(QUERY, context))
  expect(answer.text).toBe('Biscuit')
  expect(answer.memories[0].text).toContain('greyhound')
})

test('fills a large top-k, and lists past one page, without observations', async () => {
  const sessions = [{ ...longSession(130), time: undefined }]
  const options = { observations: false }
  const { search, list } = await filledStore('hindsight', system, { sessions, options })
  const hits = await search('pebble', 100)
  expect(hits).toHaveLength(100)
  expect(hits[0].time).toBeUndefined()
  expect(await list()).toHaveLength(130)
})

test('the vendor’s preset brings each source chunk once', async () => {
  const { search } = await filledStore('hindsight', system, { options: { preset: 'vendor' } })
  const hits = await search('Who adopted a greyhound, and whose sister moved to Lisbon?')
  const withChunk = hits.filter(({ text }) => /\nSource: .*Biscuit.*Lisbon/s.test(text))
  expect(hits.filter(({ sessionId }) => sessionId === 's1')).toHaveLength(2)
  expect(withChunk).toHaveLength(1)
})

test('a failed extraction is an error', async ({ onTestFinished }) => {
  onTestFinished(system.model.outage())
  await expect(filledStore('hindsight', system)).rejects.toThrow(/background job .* failed/)
})

test('a server that is pointed at a fixed address is counted and replayed by the gateway', async () => {
  function chatAtRandom(request) {
    const reply = chat(request)
    for (const fact of reply.facts ?? []) fact.what = reworded(fact.what)
    return reply
  }
  const port = await freePort()
  const { env, model } = await start(chatAtRandom, `http://127.0.0.1:${port}/v1`)
  const settings = {
    ...PRICED,
    OPENAI_BASE_URL: model.url,
    MEMTRIAL_GATEWAY_LISTEN: port,
    MEMTRIAL_ANSWERER: 'extractive',
  }
  const scratch = scratchFolder()
  const sample = () => runSample('hindsight', { env, settings }, { scratch })
  const isExtraction = ({ body }) => JSON.stringify(body).includes('Extract facts from')

  const { summary } = await sample()
  expect(summary.cost.partial).toBe(false)
  expect(summary.cost.usd / usdOf(model.requests)).toBeCloseTo(1, 2)
  expect(model.requests.splice(0).some(isExtraction)).toBe(true)

  const { output } = await sample()
  console.log(output.slice(output.indexOf("Backend's model") - 12))
  expect(model.requests.filter(isExtraction)).toEqual([])
})
