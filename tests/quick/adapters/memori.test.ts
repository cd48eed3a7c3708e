import { expect, test } from 'vitest'
import adapter from '../../../adapters/memori.ts'
import { sendJson, serve } from '../../support/server.ts'
import { memori } from './doubles/memori.ts'
import { describeHttpAdapter, ingest, QUERY, serveDouble, start, write } from './kit/index.ts'

const subject = {
  adapter,
  double: memori,
  options: { sdkApiKey: 'sdk-key', stableMs: 30 },
  quiet: true,
  hasPreset: true,
  failedJob: 'invisible',
}

describeHttpAdapter('memori', subject)

test('extraction is asked of the collector, and its failure is not hidden', async () => {
  const collector = await serveDouble(memori)
  const { double, store } = await start(subject, { collectorUrl: collector.url })
  await write(store)
  expect(double.sentTo('POST /v1/cloud/augmentation')).toEqual([])
  expect(collector.sentTo('POST /v1/cloud/augmentation')).toHaveLength(2)
  collector.failWith(433)
  await expect(write(store)).rejects.toMatchObject({ kind: 'permanent' })
})

test('recall gives facts only, under a session that nothing was written to', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  const hits = await store.search(QUERY, call)
  expect(hits).toHaveLength(3)
  expect(hits[0]).toEqual({
    id: expect.any(String),
    text: '[8 May 2023] Ana: I adopted a greyhound called Biscuit.',
    score: 1,
  })
  const { id } = double.requests.at(-1).body.session
  expect(double.requests.filter(({ body }) => body.session.id === id)).toHaveLength(1)
})

test('a reply in an unknown shape is not taken for "no memories"', async () => {
  const { url } = await serve((_, response) => sendJson(response, 200, { hits: [] }))
  const { store, call } = await start(subject, { baseUrl: url })
  await expect(store.search(QUERY, call)).rejects.toThrow('unexpected shape')
})

test('the vendor’s preset shows each summary once, after the first of its facts', async () => {
  const { store, call } = await start(subject, { preset: 'vendor' })
  await ingest(store)
  const hits = await store.search(QUERY, call)
  expect(hits.map(({ text }) => text.split('\n').slice(1))).toEqual([
    ['Summary: A chat of 2 turns.'],
    ['Summary: A chat of 1 turns.'],
    [],
  ])
})

test('a summary inside its fact is shown too', async () => {
  const results = [{ id: 7, content: 'Has a dog.', summaries: [{ content: 'About pets.' }] }]
  const { url } = await serve((_, response) => sendJson(response, 200, { results }))
  const { store, call } = await start(subject, { baseUrl: url, summaries: true })
  expect(await store.search(QUERY, call)).toEqual([
    { id: '7', text: 'Has a dog.\nSummary: About pets.' },
  ])
})
