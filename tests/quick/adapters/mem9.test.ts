import { expect, test, vi } from 'vitest'
import adapter from '../../../adapters/mem9.ts'
import { mem9Api } from './doubles/mem9.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = { adapter, double: mem9Api }

describeHttpAdapter('mem9', subject)

test('the date and the speaker lead the text, in the form that the server reads', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  expect(await store.search(QUERY, call)).toMatchObject([
    {
      text: '[date:8 May 2023] [speaker:Ana] I adopted a greyhound called Biscuit.',
      sessionId: 's1',
      time: SESSIONS[0].time,
    },
  ])
})

test('clearing deletes more than one request can hold', async () => {
  const { double, store, call } = await start(subject, { turnsPerRequest: 50 })
  await ingest(store, [longSession(1050)])
  await store.clear(call)
  expect(double.memory.all()).toEqual([])
})

test('a rejected body fails its scenario without stopping the run', async () => {
  const { double, store } = await start(subject)
  double.failWith(400)
  await expect(ingest(store)).rejects.toMatchObject({ kind: 'permanent' })
})

test('a write that is answered "ok" and dropped is sent again, once', async () => {
  const { double, store, call } = await start(subject)
  vi.spyOn(double.memory, 'store').mockReturnValueOnce([])
  await ingest(store)
  expect(await store.list(call)).toHaveLength(3)

  await ingest(store, [{ id: 's3', turns: [{ id: 't4', role: 'assistant', text: 'Hello.' }] }])
  const sent = double.sentTo('POST /v1alpha2/mem9s/memories')
  expect(sent.map(({ body }) => body.session_id.slice(-2))).toEqual(['s1', 's1', 's2', 's3', 's3'])
})
