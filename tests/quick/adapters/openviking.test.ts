import { expect, test } from 'vitest'
import adapter from '../../../adapters/openviking.ts'
import { openViking, openVikingWith } from './doubles/openviking.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = { adapter, double: openViking, manyTurns: 110 }

describeHttpAdapter('openviking', subject)

test('a server that would ignore the scope is refused before any write', async () => {
  const double = openVikingWith({ authMode: 'api_key' })
  const started = await start({ adapter, double })
  await expect(ingest(started.store)).rejects.toThrow('Set server.auth_mode')
  expect(started.double.requests.filter(({ method }) => method !== 'GET')).toEqual([])
})

test('a hit that came without its text is read', async () => {
  const { store, call } = await start({ adapter, double: openVikingWith({ unreadable: true }) })
  await ingest(store)
  const [hit] = await store.search(QUERY, call)
  expect(hit.text).toBe(`# ${SESSIONS[0].time}\nAna: I adopted a greyhound called Biscuit.`)
})

test('the listing leaves out the agent’s persona', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  expect(await store.list(call)).toHaveLength(3)
})

test('clear removes the sessions too', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  await store.clear(call)
  const removals = double.sentTo('DELETE /api/v1/sessions/{id}')
  expect(removals.map(({ status }) => status)).toEqual([200, 200])
})
