import { expect, test } from 'vitest'
import adapter from '../../../adapters/retaindb.ts'
import { retaindbServer, retaindbWith } from './doubles/retaindb.ts'
import {
  describeHttpAdapter,
  ingest,
  longSession,
  QUERY,
  SESSIONS,
  start,
  write,
} from './kit/index.ts'

const subject = { adapter, double: retaindbServer, options: { settleMs: 0 } }

describeHttpAdapter('retaindb', subject)

test('a question without a date is asked at the end of the history, not today', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  await store.search(QUERY, call)
  await store.search({ ...QUERY, time: undefined }, call)
  const dates = double.sentTo('POST /v1/memory/search').map(({ body }) => body.question_date)
  expect(dates).toEqual([QUERY.time, QUERY.time, SESSIONS[1].time])
})

test('a similar question gets hits of its own', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  const ask = (topic) => store.search({ text: `What was said about: ${topic}`, topK: 5 }, call)
  expect((await ask('greyhound'))[0].text).toContain('Biscuit')
  expect((await ask('cello'))[0].text).toContain('lessons')
})

test('a server whose cache no request can avoid stops the run before its first score', async () => {
  const { store, call } = await start({ ...subject, double: retaindbWith(() => 'everyone') })
  await ingest(store)
  await expect(store.search(QUERY, call)).rejects.toMatchObject({
    kind: 'fatal',
    message: expect.stringContaining('search cache'),
  })
})

test('a write is given time to be embedded', async () => {
  const { store, call } = await start(subject, { settleMs: 60_000 })
  await write(store)
  expect([await store.ready(call), await store.ready(call)]).toEqual([false, false])
})

test('the timestamp that an undated session must have is not reported', async () => {
  const { store, call } = await start(subject)
  await ingest(store, [{ ...SESSIONS[0], time: undefined }])
  expect(await store.search(QUERY, call)).toMatchObject([{ time: undefined }])
})

test('more memories than one listing holds are listed by session', async () => {
  const { store, call } = await start(subject)
  await ingest(store, [longSession(600), { ...longSession(600), id: 's2' }])
  expect(await store.list(call)).toHaveLength(1200)
})

test('a session too large to list is an error, yet can be cleared', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store, [longSession(1001)])
  await expect(store.list(call)).rejects.toThrow('at most 1000')
  await store.clear(call)
  expect(double.memory.all()).toEqual([])
})
