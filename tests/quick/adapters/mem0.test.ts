import { describe, expect, test } from 'vitest'
import adapter from '../../../adapters/mem0.ts'
import { mem0Platform, mem0Server, mem0ServerWith } from './doubles/mem0.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

const platform = { adapter, double: mem0Platform }
const server = { adapter, double: mem0Server, options: { edition: 'server' } }

describeHttpAdapter('mem0 platform', platform)
describeHttpAdapter('mem0 server', server)

test('the platform gets dates natively, and no threshold shrinks top-k', async () => {
  const { double, store, call } = await start(platform)
  await ingest(store)
  const [hit] = await store.search(QUERY, call)
  expect(double.sentTo('POST /v3/memories/add/')[0].body.timestamp).toBe(1683554160)
  expect(double.sentTo('POST /v3/memories/search/')[0].body).toMatchObject({
    threshold: 0,
    reference_date: QUERY.time,
  })
  expect(hit).toMatchObject({ sessionId: 's1', time: SESSIONS[0].time })
})

test('the server gets the date and the speaker in the text', async () => {
  const { store, call } = await start(server)
  await ingest(store)
  const [hit] = await store.search(QUERY, call)
  expect(hit.text).toBe('[8 May 2023] Ana: I adopted a greyhound called Biscuit.')
})

test('a listing that the server would cut short is an error', async () => {
  const { store, call } = await start(server)
  await ingest(store, [longSession(1001)])
  await expect(store.list(call)).rejects.toThrow('at most 1000')
})

test('the platform gets both named people as the user', async () => {
  const { double, store } = await start(platform)
  await ingest(store)
  const [{ body }] = double.sentTo('POST /v3/memories/add/')
  expect(body.messages[1]).toEqual({ role: 'user', content: 'Ben: My sister moved to Lisbon.' })
})

describe('the server', () => {
  const startWith = (quirks, options = {}) =>
    start({ ...server, double: mem0ServerWith(quirks) }, options)
  const texts = (double) => double.memory.all().map(({ text }) => text)

  test('is told the speaker’s day, after its own instructions', async () => {
    const { double, store } = await startWith({ config: { custom_instructions: 'Only pets.' } })
    await ingest(store, [{ ...SESSIONS[0], localTime: '2023-05-09T01:56:00.000+12:00' }])
    expect(double.sentTo('POST /memories')[0].body.prompt).toMatch(/^Only pets\..*9 May 2023/s)
  })

  test('gets a long session in parts', async () => {
    const { double, store } = await startWith({}, { maxCharacters: 500 })
    await ingest(store, [longSession(30)])
    expect(double.sentTo('POST /memories')).toHaveLength(3)
    expect(texts(double)).toHaveLength(30)
  })

  test('gets fewer messages at a time when its model’s reply is cut', async () => {
    const extract = (messages) => (messages.length > 4 ? [] : messages)
    const { double, store } = await startWith({ extract })
    await ingest(store, [longSession(15)])
    expect(texts(double)).toHaveLength(15)
  })

  test('fails when one message cannot be extracted at all', async () => {
    const extract = (messages) => (JSON.stringify(messages).includes('Lisbon') ? [] : messages)
    const { store } = await startWith({ extract })
    await expect(ingest(store)).rejects.toThrow('reported success and stored nothing')
  })

  test('gets a session again that it lost by chance', async () => {
    let calls = 0
    const { double, store } = await startWith({ extract: (messages) => (calls++ ? messages : []) })
    await ingest(store)
    expect(texts(double)).toHaveLength(3)
  })

  test('may find nothing to remember, and keeps nothing of the control', async () => {
    const extract = (messages) => messages.filter(({ content }) => content.includes('walnuts'))
    const { double, store } = await startWith({ extract })
    await ingest(store, [SESSIONS[0]])
    expect(texts(double)).toEqual([])
    expect(double.sentTo('POST /memories')).toHaveLength(2)
  })

  test('keeps a system turn without extraction, and names the turn', async () => {
    const { store, call } = await startWith({}, { infer: false })
    await ingest(store, [{ id: 's1', turns: [{ id: 't1', role: 'system', text: 'A greyhound.' }] }])
    expect(await store.search(QUERY, call)).toMatchObject([{ turnIds: ['t1'] }])
  })
})
