import { describe, expect, onTestFinished, test, vi } from 'vitest'
import adapter from '../../../adapters/redis-agent-memory.ts'
import {
  redisPlatform,
  redisPlatformWith,
  redisServer,
  STORE_ID,
} from './doubles/redis-agent-memory.ts'
import {
  describeHttpAdapter,
  ingest,
  longSession,
  QUERY,
  SESSIONS,
  start,
  write,
} from './kit/index.ts'

const server = { adapter, double: redisServer, options: { stableMs: 0 } }
const platform = {
  adapter,
  double: redisPlatform,
  options: { edition: 'platform', storeId: STORE_ID, stableMs: 0 },
}

describeHttpAdapter('redis-agent-memory server', server)
describeHttpAdapter('redis-agent-memory platform', platform)

describe.each(Object.entries({ server, platform }))('the %s', (_, subject) => {
  test('gets the date and the speaker in the text', async () => {
    const { store, call } = await start(subject)
    await ingest(store)
    expect(await store.search(QUERY, call)).toMatchObject([
      {
        text: '[8 May 2023] Ana: I adopted a greyhound called Biscuit.',
        sessionId: 's1',
        time: SESSIONS[0].time,
      },
    ])
  })

  test('is not ready before the quiet time has passed', async () => {
    const { store, call } = await start(subject, { stableMs: 3_600_000 })
    await write(store)
    for (let polls = 0; polls < 10; polls++) expect(await store.ready(call)).toBe(false)
  })

  test('is told the day of the session, and that both speakers are people', async () => {
    const { double, store } = await start(subject)
    await ingest(store)
    const first = JSON.stringify(double.requests[0].body)
    expect(first).toContain('took place on 8 May 2023')
    expect(first).toContain('Ana and Ben are people')
  })

  test('waits longer for a later session that has yielded nothing, and then fails', async () => {
    let nowMs = 0
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => nowMs)
    onTestFinished(() => clock.mockRestore())
    const { double, store, call } = await start(subject, { stableMs: 1000 })
    const readyAfter = async (ms) => {
      for (let polls = 0; polls < 5; polls++) await store.ready(call)
      nowMs += ms
      return store.ready(call)
    }
    await write(store)
    expect(await readyAfter(1000)).toBe(true)
    double.memory.failing = true
    await write(store, [{ ...longSession(30), id: 's3' }])
    expect(await readyAfter(1000)).toBe(false)
    await expect(readyAfter(3000)).rejects.toThrow('from 1 of 1 new sessions')
  })

  test('is cleared of more memories than one call may delete', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store, [longSession(120)])
    await store.clear(call)
    expect(double.memory.all()).toEqual([])
  })
})

test('a deletion that the platform only partly did is an error', async () => {
  const double = redisPlatformWith({ undeletable: true })
  const { store, call } = await start({ ...platform, double })
  await ingest(store)
  await expect(store.clear(call)).rejects.toThrow('3 memories were not deleted: locked')
})

test('the platform needs a store', async () => {
  await expect(start(platform, { storeId: undefined })).rejects.toThrow(
    'REDIS_AGENT_MEMORY_STORE_ID',
  )
})
