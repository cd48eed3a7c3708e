import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import backboard from '../../adapters/backboard.ts'
import everos from '../../adapters/everos.ts'
import honcho from '../../adapters/honcho.ts'
import letta from '../../adapters/letta.ts'
import memori from '../../adapters/memori.ts'
import memos from '../../adapters/memos.ts'
import redis from '../../adapters/redis-agent-memory.ts'
import supermemory from '../../adapters/supermemory.ts'
import viking from '../../adapters/viking.ts'
import zep from '../../adapters/zep.ts'
import { backboardApi } from '../quick/adapters/doubles/backboard.ts'
import { everOsPlatform } from '../quick/adapters/doubles/everos.ts'
import { honchoApi } from '../quick/adapters/doubles/honcho.ts'
import { lettaApi } from '../quick/adapters/doubles/letta.ts'
import { memori as memoriCloud } from '../quick/adapters/doubles/memori.ts'
import { memosCloud, memosServer } from '../quick/adapters/doubles/memos.ts'
import { redisPlatform, STORE_ID } from '../quick/adapters/doubles/redis-agent-memory.ts'
import { supermemoryCloud, supermemoryServer } from '../quick/adapters/doubles/supermemory.ts'
import { viking as vikingMemory } from '../quick/adapters/doubles/viking.ts'
import { zepCloud } from '../quick/adapters/doubles/zep.ts'
import { createMemory, exercise, KEY } from '../quick/adapters/kit/index.ts'
import { pythonEnv } from './support/install.ts'
import { run, scratchFolder } from './support/process.ts'

// No service is contacted. Each vendor's own SDK repeats the requests that the adapter sent to its
// double, and reads the double's replies.

const CLIENTS = [
  'backboard-sdk==1.5.19',
  'honcho-ai==2.7.0',
  'letta-client==1.12.1',
  'supermemory==5.0.1',
  'zep-cloud==4.0.1',
]
const clients = () => pythonEnv('hosted-sdks', CLIENTS)
// One environment cannot hold two versions of the Supermemory SDK.
const olderClient = () => pythonEnv('supermemory-3', ['supermemory==3.62.0'])
const memoryOs = () => pythonEnv('memos-client', ['MemoryOS==2.0.33'])
const vikingAndMemori = () =>
  pythonEnv('viking-memori', ['vikingdb-python-sdk==0.1.35', 'memori==3.3.6'])
const everOsClient = () => pythonEnv('everos-cloud', ['everos-cloud==1.2.0'], { python: '3.12' })
const redisClient = () => pythonEnv('redis-client', ['redis-agent-memory==0.4.1'])

const VENDORS = {
  zep: {
    subject: { adapter: zep, double: zepCloud, options: { settleMs: 0 } },
    variants: [{ search: ['edges', 'nodes', 'episodes'], preset: 'vendor' }],
    unused: ['DELETE /batches/{id}'],
  },
  supermemory_cloud: {
    subject: { adapter: supermemory, double: supermemoryCloud },
    variants: [{}, { preset: 'vendor', rerank: true, dreaming: 'dynamic' }],
  },
  supermemory_server: {
    subject: { adapter: supermemory, double: supermemoryServer, options: { edition: 'server' } },
    variants: [{}, { preset: 'vendor', rerank: true }],
    install: olderClient,
    unused: ['POST /v4/memories/list', 'DELETE /v3/container-tags/{tag}'],
  },
  letta: {
    subject: { adapter: letta, double: lettaApi, options: { embedding: 'openai/embedder' } },
    variants: [{}, { mode: 'agent', model: 'openai/model', instructions: 'Keep dates.' }],
  },
  honcho: {
    subject: { adapter: honcho, double: honchoApi },
    variants: [{ preset: 'vendor' }, { search: 'messages' }],
  },
  memos_cloud: { subject: { adapter: memos, double: memosCloud }, install: memoryOs },
  memos_server: {
    subject: { adapter: memos, double: memosServer, options: { edition: 'server' } },
    install: memoryOs,
    keyless: true,
  },
  everos_cloud: {
    subject: {
      adapter: everos,
      double: everOsPlatform,
      options: { edition: 'platform', stableMs: 0, profile: true },
    },
    install: everOsClient,
  },
  redis_platform: {
    subject: {
      adapter: redis,
      double: redisPlatform,
      options: { edition: 'platform', storeId: STORE_ID, stableMs: 0 },
    },
    install: redisClient,
  },
  backboard: {
    subject: { adapter: backboard, double: backboardApi },
    variants: [{}, { pro: true, instructions: 'Keep dates.' }],
  },
  viking: {
    subject: {
      adapter: viking,
      double: vikingMemory,
      options: { collection: 'bench', stableMs: 5 },
    },
    install: vikingAndMemori,
  },
  memori: {
    subject: { adapter: memori, double: memoriCloud, options: { sdkApiKey: 'sdk', stableMs: 5 } },
    install: vikingAndMemori,
  },
}

async function replay(name, exchanges) {
  const { python } = await (VENDORS[name].install ?? clients)()
  const folder = scratchFolder()
  const files = ['recording.json', 'report.json'].map((file) => join(folder, file))
  writeFileSync(files[0], JSON.stringify({ key: KEY, exchanges }))
  const script = join(import.meta.dirname, 'sdks', 'replay.py')
  await run(python, ['-B', script, `${name}_calls`, ...files], { cwd: folder })
  return JSON.parse(readFileSync(files[1], 'utf8'))
}

/** The same instant is written in several ways. */
function normalised(value) {
  const isTime = (item) => typeof item === 'string' && /^\d{4}-\d\d-\d\dT[\d:.+Z]+$/.test(item)
  return JSON.parse(JSON.stringify(value), (key, item) => {
    if (key === 'metadata' && typeof item === 'string') return JSON.parse(item)
    // Each client gives its own language and version.
    if (key === 'sdk') return Object.keys(item)
    return isTime(item) ? Date.parse(item) : item
  })
}

function expectAgreement({ route, method, path, query, body, headers }, outcome, { keyless }) {
  const keys = keyless ? [] : Object.entries(headers).filter(([, value]) => value.includes(KEY))
  // An empty object asks for nothing, and SDKs differ in whether they send it.
  const fields = Object.keys(body ?? {}).length > 0 ? { body } : {}
  const sent = { method, path, query, ...fields, headers: Object.fromEntries(keys) }
  expect(normalised(outcome), route).toMatchObject(normalised({ sent, undeclared: [] }))
}

test.each(Object.keys(VENDORS))('the official SDK agrees with %s', async (name) => {
  const vendor = VENDORS[name]
  const { subject, variants = [{}], unused = [] } = vendor
  const exchanges = []
  for (const options of variants) exchanges.push(...(await exercise(subject, options)).requests)
  const outcomes = await replay(name, exchanges)
  const compared = new Set()
  for (const [index, exchange] of exchanges.entries()) {
    if (outcomes[index].skipped) continue
    expect(outcomes[index].error, exchange.route).toBeUndefined()
    expectAgreement(exchange, outcomes[index], vendor)
    compared.add(exchange.route)
  }
  const routes = Object.keys(subject.double(createMemory()).routes)
  expect(routes.filter((route) => !compared.has(route))).toEqual(unused)
})

test('the comparison notices an invented field, path or reply field', async () => {
  const [created] = (await exercise(VENDORS.zep.subject)).sentTo('POST /graphs')
  const [field, path, replyField] = await replay('zep', [
    { ...created, body: { graph_id: 'mine' } },
    { ...created, path: '/graph/create' },
    { ...created, reply: { id: 'theirs' } },
  ])
  expect(field.error).toContain('graph_id')
  expect(() => expectAgreement({ ...created, path: '/graph/create' }, path, {})).toThrow()
  expect(replyField.undeclared).toEqual(['id'])
})
