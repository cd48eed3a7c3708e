import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { longSession } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { startModel } from './support/model.ts'
import { freePort, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'

/** Only a greyhound is worth a place in the profile, and only with its owner and date. */
function chat({ user }) {
  if (!/<HISTORY>.*Ana.*8 May 2023.*greyhound/s.test(user)) return undefined
  return { commands: [{ command: 'add', tag: 'Pets', feature: 'dog', value: 'a greyhound' }] }
}

async function start() {
  const { bin } = await pythonEnv('memmachine', ['memmachine-server==0.4.0'], { python: '3.12' })
  const model = await startModel({ chat })
  const port = await freePort()
  const cwd = scratchFolder()
  const endpoint = { base_url: model.url, api_key: model.key, model: 'scripted' }
  const config = {
    server: { host: '127.0.0.1', port },
    logging: { path: 'memmachine.log', level: 'info' },
    episode_store: { database: 'rows' },
    session_manager: { database: 'rows' },
    episodic_memory: {
      long_term_memory: {
        backend: 'event',
        vector_store: 'vectors',
        segment_store: 'rows',
        embedder: 'embedder',
      },
      short_term_memory: { llm_model: 'chat', message_capacity: 64_000 },
    },
    semantic_memory: {
      storage_backend: 'vector_store',
      feature_store: 'rows',
      vector_collection: 'vectors',
      config_database: 'rows',
      llm_model: 'chat',
      embedding_model: 'embedder',
      ingestion_trigger_age: 1,
    },
    resources: {
      databases: {
        rows: { provider: 'sqlite', config: { path: 'rows.db' } },
        vectors: { provider: 'sqlite_vector_store', config: { path: 'vectors.db' } },
      },
      embedders: {
        embedder: { provider: 'openai', config: { ...endpoint, dimensions: model.dimensions } },
      },
      language_models: { chat: { provider: 'openai-chat-completions', config: endpoint } },
      rerankers: {},
    },
  }
  // JSON is YAML.
  writeFileSync(join(cwd, 'config.yml'), JSON.stringify(config))
  const env = { MEMMACHINE_BASE_URL: `http://127.0.0.1:${port}` }
  await startServer('memmachine', bin('memmachine-server'), [], {
    url: `${env.MEMMACHINE_BASE_URL}/api/v2/health`,
    cwd,
    env: { MEMORY_CONFIG: join(cwd, 'config.yml'), HOST: '127.0.0.1', PORT: String(port) },
  })
  return { env, check: { outage: model.outage } }
}

const system = await start()

describeLive('memmachine', () => system)

test('reports its version, fills a large top-k and lists past one page', async () => {
  const sessions = [longSession(130)]
  const { adapter, search, list } = await filledStore('memmachine', system, { sessions })
  expect(adapter.version).toBe('0.4.0')
  // Its approximate index does not always reach all of these near-identical turns.
  expect(await search('pebble', 60)).toHaveLength(60)
  expect(await list()).toHaveLength(130)
})

test('semantic memory adds the profile to the hits', async () => {
  const options = { semantic: true, stableMs: 10_000 }
  const { search } = await filledStore('memmachine', system, { options })
  const [first, second] = await search('greyhound')
  expect(first.turnIds).toEqual(['t1'])
  expect(second.text).toBe('Pets, dog: a greyhound')
})

test('expandContext brings a hit’s neighbours', async () => {
  const sessions = [longSession(30)]
  const options = { expandContext: 2 }
  const { search } = await filledStore('memmachine', system, { sessions, options })
  const turnIds = (await search('p15x', 3)).flatMap((hit) => hit.turnIds)
  expect(turnIds).toEqual(expect.arrayContaining(['n15', 'n16']))
})
