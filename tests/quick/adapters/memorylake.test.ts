import { expect, test } from 'vitest'
import adapter from '../../../adapters/memorylake.ts'
import { memorylakeApi } from './doubles/memorylake.ts'
import { describeHttpAdapter, ingest, longSession, SESSIONS, start } from './kit/index.ts'

const subject = {
  adapter,
  double: memorylakeApi,
  options: { workspace: 'ws-1' },
  failedJob: 'never-ready',
}

describeHttpAdapter('memorylake', subject)

test('each speaker is one actor, and each message has its date', async () => {
  const { double, store } = await start(subject)
  await ingest(store)
  const actors = double.sentTo('POST /api/v3/actors')
  expect(actors.map(({ body }) => body.display_name)).toEqual(['Ana', 'Ben'])
  expect(double.sentTo('POST /api/v3/conversations/{id}/messages')[2].body).toMatchObject({
    actor_id: actors[0].reply.data.id,
    timestamp: SESSIONS[1].time,
  })
})

test('every fact has the date of its conversation, past one page of changes', async () => {
  const { store, call } = await start(subject)
  await ingest(store, [longSession(210), SESSIONS[1]])
  const times = (await store.list(call)).map(({ time }) => time)
  expect(times).toEqual([...Array(210).fill(SESSIONS[0].time), SESSIONS[1].time])
})

test('a missing workspace is named', async () => {
  await expect(adapter({ apiKey: 'key' })).rejects.toThrow('needs MEMORYLAKE_WORKSPACE')
})
