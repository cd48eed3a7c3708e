import { describe, expect, test } from 'vitest'
import adapter from '../../../adapters/memos.ts'
import { memosCloud, memosServer } from './doubles/memos.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

const cloud = { adapter, double: memosCloud, manyTurns: 1000 }
const server = { adapter, double: memosServer, options: { edition: 'server' }, keyless: true }

describeHttpAdapter('memos cloud', cloud)
describeHttpAdapter('memos server', server)

describe.each(Object.entries({ cloud, server }))('the %s', (_, subject) => {
  test('gets the date natively, and keeps a weak hit', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store)
    expect(double.memory.all()[0].chat_time).toBe(SESSIONS[0].time)
    const hits = await store.search({ text: 'whose old greyhound barks', topK: 5 }, call)
    expect(hits).toMatchObject([{ score: 0.25, time: SESSIONS[0].time }])
  })

  test('gives preferences at most a third of top-k', async () => {
    const { store, call } = await start(subject)
    const session = longSession(20)
    for (const turn of session.turns.slice(10)) turn.text = 'I prefer a pebble.'
    await ingest(store, [session])
    const hits = await store.search({ text: 'pebble', topK: 7 }, call)
    expect(hits).toHaveLength(7)
    expect(hits.filter(({ text }) => text.includes('prefer'))).toHaveLength(2)
  })
})

test.each([
  ['40130', 'fatal'],
  ['40300', 'fatal'],
  ['40309', 'rate-limit'],
  ['40302', 'permanent'],
  ['50004', 'transient'],
])('code %s under HTTP 200 is a %s failure, not "no memories"', async (text, kind) => {
  const { store, call } = await start(cloud)
  await expect(store.search({ text, topK: 5 }, call)).rejects.toMatchObject({ kind })
})

describe('the server’s silent failures', () => {
  test('a deletion that leaves memories is an error', async () => {
    const { double, store, call } = await start(server)
    await ingest(store)
    double.memory.remove = () => 0
    await expect(store.clear(call)).rejects.toThrow('did not delete')
  })

  test('no hit from a store with memories is an error, unless a threshold explains it', async () => {
    const strict = await start(server, { threshold: 0.45 })
    await ingest(strict.store)
    expect(await strict.store.search({ text: 'volcano', topK: 5 }, strict.call)).toEqual([])

    const { double, store, call } = await start(server)
    await ingest(store)
    double.memory.failing = true
    await expect(store.search(QUERY, call)).rejects.toThrow('a failed search')
  })

  test('a session with nothing to remember is no error, and leaves nothing', async () => {
    const { double, store } = await start(server)
    await ingest(store, [{ id: 's1', turns: [{ id: 't1', role: 'assistant', text: 'Hello.' }] }])
    expect(double.memory.all()).toEqual([])
  })
})

test('the server’s list leaves out a memory that was merged into another', async () => {
  const { double, store, call } = await start(server)
  await ingest(store)
  double.memory.all()[0].status = 'archived'
  expect(await store.list(call)).toHaveLength(2)
})
