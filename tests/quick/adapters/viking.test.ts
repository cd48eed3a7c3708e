import { expect, test } from 'vitest'
import adapter from '../../../adapters/viking.ts'
import { sendJson, serve } from '../../support/server.ts'
import { viking } from './doubles/viking.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = {
  adapter,
  double: viking,
  options: { collection: 'bench', stableMs: 30 },
  quiet: true,
  failedJob: 'invisible',
}

describeHttpAdapter('viking', subject)

test('dates and speakers are sent natively, and only an event comes back dated', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  expect(double.requests[0].body.metadata).toMatchObject({
    default_user_name: 'Ana and Ben',
    time: 1683554160000,
  })
  const hits = await store.search({ text: 'greyhound Lisbon', topK: 5 }, call)
  expect(hits.map(({ text, time }) => [text, time])).toEqual([
    ['Ana: I adopted a greyhound called Biscuit.', SESSIONS[0].time],
    ['Ben: My sister moved to Lisbon.', undefined],
  ])
})

test('the time of ingestion is not passed off as a date', async () => {
  const { store, call } = await start(subject)
  await ingest(store, [{ ...SESSIONS[0], time: undefined }])
  expect(await store.search(QUERY, call)).toMatchObject([{ time: undefined }])
})

test('a missing collection stops the run', async () => {
  const { store } = await start(subject, { collection: 'other' })
  await expect(ingest(store)).rejects.toMatchObject({ kind: 'fatal' })
})

test('an error code inside a 200 is an error', async () => {
  const { url } = await serve((_, response) => sendJson(response, 200, { code: 1000023 }))
  const { store, call } = await start(subject, { baseUrl: url })
  await expect(store.search(QUERY, call)).rejects.toMatchObject({ kind: 'transient' })
})
