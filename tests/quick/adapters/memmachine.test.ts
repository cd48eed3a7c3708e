import { expect, test } from 'vitest'
import adapter from '../../../adapters/memmachine.ts'
import { memMachineAt } from './doubles/memmachine.ts'
import { describeHttpAdapter, ingest, KEY, QUERY, SESSIONS, start, write } from './kit/index.ts'

const server = { adapter, double: memMachineAt('/api/v2') }
const platform = { adapter, double: memMachineAt('/v2'), options: { edition: 'platform' } }

describeHttpAdapter('memmachine server', server)

test.each([server, platform])('the address works with or without its prefix', async (subject) => {
  const { double, scope, call } = await start(subject)
  const baseUrl = `${new URL(double.url).origin}/`
  const bare = await adapter({ ...subject.options, baseUrl, apiKey: KEY })
  const store = await bare.open(scope, call)
  await ingest(store)
  expect(await store.search(QUERY, call)).toMatchObject([
    {
      text: 'Ana: I adopted a greyhound called Biscuit.',
      time: SESSIONS[0].time,
      sessionId: 's1',
      turnIds: ['t1'],
    },
  ])
})

test('the platform needs a key', async () => {
  await expect(adapter({ edition: 'platform' })).rejects.toThrow('MEMMACHINE_API_KEY')
})

test('semantic memory is waited for, knows who spoke and when, and shares top-k', async () => {
  const { adapter, store, call } = await start(server, { semantic: true, stableMs: 50 })
  await write(store)
  await expect.poll(() => store.ready(call), { interval: 5, timeout: 30_000 }).toBe(true)
  const hits = await store.search({ text: 'I started cello', topK: 3 }, call)
  expect(hits.map(({ text }) => text)).toEqual([
    'Ana: [20 June 2023] I started cello lessons.',
    'Life, news: Ana: [20 June 2023] I started cello lessons.',
    'Ana: [8 May 2023] I adopted a greyhound called Biscuit.',
  ])
  expect(adapter.traits.readiness).toBe('stable')
})
