import { expect, test } from 'vitest'
import adapter from '../../../adapters/backboard.ts'
import { backboardApi } from './doubles/backboard.ts'
import { describeHttpAdapter, ingest, SESSIONS, start } from './kit/index.ts'

const subject = { adapter, double: backboardApi, manyTurns: 120 }

describeHttpAdapter('backboard', subject)

test('each turn goes with its date and speaker to the chosen tier, and is followed', async () => {
  const { double, store } = await start(subject, { pro: true })
  await ingest(store)
  expect(double.sentTo('POST /threads/messages')[0].body).toMatchObject({
    content: 'Ana: I adopted a greyhound called Biscuit.',
    metadata: JSON.stringify({ custom_timestamp: SESSIONS[0].time }),
    memory_pro: 'Auto',
  })
  expect(double.memory.all()).toHaveLength(3)
  expect(double.sentTo('GET /assistants/{id}/memories')).toEqual([])
})

test('a memory has the date of the session whose operation wrote it', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  const times = (await store.list(call)).map(({ time }) => time)
  expect(times).toEqual([SESSIONS[0].time, SESSIONS[0].time, SESSIONS[1].time])
})

test('writes that name no operation are waited for until the count stands still', async () => {
  const double = (memory) => backboardApi(memory, { signals: false })
  const { store, call } = await start({ adapter, double }, { stableMs: 20 })
  await ingest(store)
  expect(await store.search({ text: 'cello', topK: 5 }, call)).toHaveLength(1)
})
