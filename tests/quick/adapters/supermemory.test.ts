import { describe, expect, test } from 'vitest'
import adapter from '../../../adapters/supermemory.ts'
import { supermemoryCloud, supermemoryServer } from './doubles/supermemory.ts'
import { describeHttpAdapter, ingest, QUERY, SESSIONS, start } from './kit/index.ts'

const cloud = { adapter, double: supermemoryCloud, hasPreset: true }
const server = {
  adapter,
  double: supermemoryServer,
  options: { edition: 'server' },
  hasPreset: true,
}

describeHttpAdapter('supermemory cloud', cloud)
describeHttpAdapter('supermemory server', server)

test('both editions get the date natively', async () => {
  const firstWrite = async (subject) => {
    const { double, store } = await start(subject)
    await ingest(store)
    return double.requests[0].body
  }
  expect(await firstWrite(cloud)).toMatchObject({ date: SESSIONS[0].time, dreaming: 'instant' })
  expect(await firstWrite(server)).toMatchObject({ documentDate: SESSIONS[0].time })
})

describe.each(Object.entries({ cloud, server }))('the %s', (_, subject) => {
  test('keeps a weak hit, with the session and date of its document', async () => {
    const { store, call } = await start(subject)
    await ingest(store)
    const hits = await store.search({ ...QUERY, text: 'whose old greyhound barks' }, call)
    expect(hits).toMatchObject([{ score: 0.25, sessionId: 's1', time: SESSIONS[0].time }])
  })

  test('reads the chunks of a hybrid search', async () => {
    const { store, call } = await start(subject, { search: 'hybrid' })
    await ingest(store)
    expect((await store.search(QUERY, call))[0].text).toContain('Biscuit')
  })

  test('with the vendor’s preset, searches chunks too and shows when things happened', async () => {
    const searchWith = async (options) => {
      const { double, store, call } = await start(subject, options)
      await ingest(store)
      double.memory.all()[0].eventDate = ['2023-05-07', 'last spring']
      const [{ text }] = await store.search(QUERY, call)
      return { text, ...double.requests.at(-1).body }
    }
    const said = 'Ana: I adopted a greyhound called Biscuit.'
    expect(await searchWith({})).toMatchObject({ text: said, searchMode: 'memories' })
    expect(await searchWith({ preset: 'vendor' })).toMatchObject({
      text: `${said} (event date: 7 May 2023, last spring)`,
      searchMode: 'hybrid',
      threshold: 0.3,
    })
  })

  test('lists no superseded memory', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store)
    double.memory.all()[0].isLatest = false
    expect(await store.list(call)).toHaveLength(2)
  })
})
