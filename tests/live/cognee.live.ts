import { join } from 'node:path'
import { expect, test } from 'vitest'
import { QUERY } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { emptiest, startModel } from './support/model.ts'
import { freePort, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'
import { offlineTiktoken } from './support/tiktoken.ts'

const PASSWORD = 'live-test-password'

/** The speakers of a chunk are its entities, and a chunk is its own summary. */
function chat({ schema, user }) {
  if (!schema) return /Biscuit/.test(user) ? 'Biscuit' : 'I do not know.'
  if (schema.properties.summary) return { ...emptiest(schema), summary: user }
  if (!schema.properties.nodes) return undefined
  const names = [...new Set(user.match(/(?<=\] )\w+(?=:)/g))]
  return {
    nodes: names.map((name) => ({ id: name, name, type: 'Person', description: 'A speaker.' })),
    edges: names.slice(1).map((name) => ({
      source_node_id: names[0],
      target_node_id: name,
      relationship_name: 'talks_to',
    })),
  }
}

async function start() {
  const { bin } = await pythonEnv('cognee', ['cognee==1.6.5'], { python: '3.12' })
  const model = await startModel({ chat })
  const port = await freePort()
  const cwd = scratchFolder()
  const env = { COGNEE_BASE_URL: `http://127.0.0.1:${port}`, COGNEE_PASSWORD: PASSWORD }
  const args = ['cognee.api.client:app', '--host', '127.0.0.1', '--port', String(port)]
  await startServer('cognee', bin('uvicorn'), args, {
    url: `${env.COGNEE_BASE_URL}/health`,
    cwd,
    env: {
      ...(await offlineTiktoken()),
      TELEMETRY_DISABLED: '1',
      HF_HUB_OFFLINE: '1',
      DEFAULT_USER_PASSWORD: PASSWORD,
      DATA_ROOT_DIRECTORY: join(cwd, 'data'),
      SYSTEM_ROOT_DIRECTORY: join(cwd, 'system'),
      CACHE_ROOT_DIRECTORY: join(cwd, 'cache'),
      CACHING: 'false',
      AUTO_FEEDBACK: 'false',
      LLM_PROVIDER: 'openai',
      LLM_MODEL: 'openai/gpt-6-luna',
      LLM_ENDPOINT: model.url,
      LLM_API_KEY: model.key,
      EMBEDDING_PROVIDER: 'openai',
      EMBEDDING_MODEL: 'openai/text-embedding-3-small',
      EMBEDDING_ENDPOINT: model.url,
      EMBEDDING_API_KEY: model.key,
      EMBEDDING_DIMENSIONS: String(model.dimensions),
    },
  })
  return { env, model }
}

const system = await start()

describeLive('cognee', () => system)
// The default search gives one hit, on which top-k cannot be checked.
describeLive('cognee by chunks', () => ({ ...system, options: { searchType: 'CHUNKS' } }), {
  sample: false,
})

test('reports its version, and answers natively', async () => {
  const { adapter, store, call } = await filledStore('cognee', system)
  expect(adapter.version).toBe('1.6.5')
  const answer = await call((context) => store.answer(QUERY, context))
  expect(answer.text).toBe('Biscuit')
  expect(answer.memories[0].text).toContain('greyhound')
})

test.each([
  ['HYBRID_COMPLETION', 1],
  ['GRAPH_COMPLETION', 1],
  ['RAG_COMPLETION', 1],
  ['CHUNKS', 2],
  ['SUMMARIES', 2],
])('%s gives %i hits, without Cognee’s prompt', async (searchType, count) => {
  const { search } = await filledStore('cognee', system, { options: { searchType } })
  const hits = await search('Who has a greyhound?')
  expect(hits).toHaveLength(count)
  expect(hits[0].text).toContain('Biscuit')
  expect(hits[0].text).not.toContain('Who has')
})

test('clear removes the data set from the server', async () => {
  const { scope, store, call, search } = await filledStore('cognee', system)
  const id = scope.state.get('datasetId')
  await call(store.clear)
  scope.state.set('datasetId', id)
  await expect(search('greyhound')).rejects.toThrow(/answered 40[34]/)
})

test('a failed build of the graph is an error', async ({ onTestFinished }) => {
  // Cognee tries a 400 again for more than four minutes.
  onTestFinished(system.model.outage(401))
  await expect(filledStore('cognee', system)).rejects.toThrow(/background job .* failed/)
})

test('a wrong password says what to check', async () => {
  const attempt = filledStore('cognee', system, { options: { password: 'wrong' } })
  await expect(attempt).rejects.toThrow('Check COGNEE_USERNAME and COGNEE_PASSWORD')
})
