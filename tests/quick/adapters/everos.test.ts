import { expect, test } from 'vitest'
import adapter from '../../../adapters/everos.ts'
import { everOsPlatform, everOsServer } from './doubles/everos.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start, write } from './kit/index.ts'

const options = { stableMs: 0 }
const server = { adapter, double: everOsServer, options }
const platform = { adapter, double: everOsPlatform, options: { ...options, edition: 'platform' } }

describeHttpAdapter('everos server', {
  ...server,
  keyless: true,
  failedJob: 'never-ready',
  manyTurns: 520,
})
describeHttpAdapter('everos platform', { ...platform, failedJob: 'invisible' })

test('what either of two people says is found, with its session and time', async () => {
  const { store, call } = await start(server)
  await ingest(store, [{ ...SESSIONS[0], turns: SESSIONS[0].turns.slice(1) }])
  expect(await store.search({ text: 'sister', topK: 5 }, call)).toMatchObject([
    { text: 'A chat: Ben: My sister moved to Lisbon.', sessionId: 's1', time: SESSIONS[0].time },
  ])
})

test('a session with no user in it is not waited for', async () => {
  const { store, call } = await start(server)
  await write(store, [{ id: 's', turns: [{ id: 't', role: 'assistant', text: 'Hello?' }] }])
  expect(await store.ready(call)).toBe(true)
})

test('undated sessions keep their order, and their hits have no time', async () => {
  const { double, store, call } = await start(platform)
  await ingest(
    store,
    SESSIONS.map((session) => ({ ...session, time: undefined })),
  )
  const times = double.memory.all().map(({ timestamp }) => timestamp)
  expect(times).toEqual([...new Set(times)].sort())
  expect((await store.search(QUERY, call))[0].time).toBeUndefined()
})

test('the profile takes one of the top-k places', async () => {
  const { store, call } = await start(platform, { profile: true })
  await ingest(store)
  const hits = await store.search({ text: 'Ana', topK: 2 }, call)
  expect(hits.map(({ text }) => text)).toEqual(['{"likes":"dogs"}', expect.stringContaining('Ana')])
})

test('it is not ready before the quiet time has passed', async () => {
  const { store, call } = await start(platform, { stableMs: 3_600_000 })
  await write(store)
  expect(await store.ready(call)).toBe(false)
})
