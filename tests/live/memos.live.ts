import { expect, test } from 'vitest'
import { QUERY, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { startModel } from './support/model.ts'
import { startPostgres } from './support/postgres.ts'
import { freePort, scratchFolder, startServer } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'
import { offlineTiktoken } from './support/tiktoken.ts'

const PACKAGES = [
  'MemoryOS[tree-mem,mem-scheduler,mem-reader,pref-mem]==2.0.33',
  'chonkie==1.1.0',
  'psycopg2-binary',
  'qdrant-client',
  'rank-bm25',
  'jieba',
]

/** One memory for each line of the user, as MemOS's prompt asks for the user's memories. */
function chat({ prompt }) {
  if (!prompt.startsWith('You are a memory extraction expert')) return {}
  const conversation = prompt.split('Conversation:\n').at(-1)
  const memories = [...conversation.matchAll(/^user: (?:\[.*?\]: )?(.+)$/gm)].map(([, value]) => ({
    key: value.slice(0, 30),
    memory_type: 'LongTermMemory',
    value,
    tags: [],
  }))
  return { 'memory list': memories, summary: '' }
}

async function start() {
  const { bin } = await pythonEnv('memos', PACKAGES)
  const model = await startModel({ chat })
  const postgres = await startPostgres()
  const port = await freePort()
  const baseUrl = `http://127.0.0.1:${port}`
  const cwd = scratchFolder()
  const address = ['--host', '127.0.0.1', '--port', String(port)]
  await startServer('memos', bin('uvicorn'), ['memos.api.server_api:app', ...address], {
    url: `${baseUrl}/health`,
    cwd,
    env: {
      ...(await offlineTiktoken()),
      MEMOS_BASE_PATH: cwd,
      FILE_LOCAL_PATH: cwd,
      OPENAI_API_BASE: model.url,
      MEMRADER_API_BASE: model.url,
      MEMRADER_MODEL: 'scripted',
      NLI_MODEL_BASE_URL: model.url,
      MOS_EMBEDDER_BACKEND: 'universal_api',
      MOS_EMBEDDER_API_BASE: model.url,
      EMBEDDING_DIMENSION: String(model.dimensions),
      MOS_RERANKER_BACKEND: 'cosine_local',
      MOS_FEEDBACK_RERANKER_BACKEND: 'cosine_local',
      ENABLE_INTERNET: 'false',
      GRAPH_DB_BACKEND: 'postgres',
      POSTGRES_HOST: '127.0.0.1',
      POSTGRES_PORT: String(postgres.port),
      POSTGRES_USER: 'postgres',
      POSTGRES_DB: 'postgres',
      POSTGRES_MAX_CONN: '90',
    },
  })
  return {
    model,
    options: { edition: 'server', baseUrl, dedup: 'no' },
    check: { outage: model.outage },
  }
}

// A server that already runs, such as one on Neo4j, is tested with the default options.
const { LIVE_MEMOS_URL } = process.env
const system = LIVE_MEMOS_URL
  ? { options: { edition: 'server', baseUrl: LIVE_MEMOS_URL } }
  : await start()

describeLive('memos', () => system)

test('a session with nothing to remember is no error', async () => {
  const sessions = [{ id: 's1', turns: [{ id: 't1', role: 'assistant', text: 'Hello.' }] }]
  const { list } = await filledStore('memos', system, { sessions })
  expect(await list()).toEqual([])
})

test.skipIf(LIVE_MEMOS_URL)('what the server hides behind a 200 is an error', async () => {
  const options = { dedup: 'mmr' }
  const { store, call, search } = await filledStore('memos', system, { options })
  await expect(search(QUERY.text)).rejects.toThrow('dedup: "no"')
  const restore = system.model.outage()
  const adding = call((given) => store.add(SESSIONS[1], given)).finally(restore)
  await expect(adding).rejects.toThrow('stores nothing')
})
