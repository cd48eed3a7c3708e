import { expect, test } from 'vitest'
import adapter from '../../../adapters/letta.ts'
import { lettaApi } from './doubles/letta.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start } from './kit/index.ts'

const archival = { adapter, double: lettaApi }
const agent = { adapter, double: lettaApi, options: { mode: 'agent', model: 'openai/gpt-6-luna' } }
const saying = (text) => [{ ...SESSIONS[0], turns: [{ ...SESSIONS[0].turns[0], text }] }]

describeHttpAdapter('letta archival', archival)
describeHttpAdapter('letta agent', agent)

test('a passage keeps its date and its turn', async () => {
  const { double, store, call } = await start(archival)
  await ingest(store)
  expect(double.memory.all()[0].created_at).toBe(SESSIONS[0].time)
  expect(await store.search(QUERY, call)).toMatchObject([
    { time: SESSIONS[0].time, turnIds: ['t1'] },
  ])
})

test('what an agent archives has the date of the session that it was reading', async () => {
  const { store, call } = await start(agent)
  await ingest(store)
  const times = (await store.list(call)).map(({ time }) => time)
  expect(times).toEqual([SESSIONS[0].time, SESSIONS[0].time, SESSIONS[1].time])
})

test('the version names the mode, so that no result is labelled just Letta', async () => {
  expect((await start(archival)).adapter.version).toContain('archival passages')
  expect((await start(agent)).adapter.version).toContain('agent on openai/gpt-6-luna')
})

test('an agent’s core memory comes before its passages', async () => {
  const { store, call } = await start(agent)
  await ingest(store, [...SESSIONS, ...saying('Ana is my name.')])
  const hits = await store.search(QUERY, call)
  expect(hits.map(({ id }) => id.startsWith('block-'))).toEqual([true, false])
})

test('clearing deletes the agent, its block and its archive', async () => {
  const { double, store, call } = await start(agent)
  await ingest(store)
  await store.clear(call)
  const deleted = double.requests.filter(({ method }) => method === 'DELETE')
  expect(deleted.map(({ path }) => path.split('/')[2])).toEqual(['agents', 'blocks', 'archives'])
})

test('an agent without credits stops the run', async () => {
  const { double, store } = await start(agent)
  double.memory.failing = true
  await expect(ingest(store, saying('no credits'))).rejects.toMatchObject({ kind: 'fatal' })
})

test('an agent needs a model', async () => {
  await expect(adapter({ mode: 'agent', apiKey: 'key' })).rejects.toThrow('needs a model handle')
})
