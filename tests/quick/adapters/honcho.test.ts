import { expect, test } from 'vitest'
import adapter from '../../../adapters/honcho.ts'
import { honchoApi } from './doubles/honcho.ts'
import { describeHttpAdapter, ingest, longSession, QUERY, SESSIONS, start } from './kit/index.ts'

const subject = { adapter, double: honchoApi }

describeHttpAdapter('honcho', subject)

test('every speaker’s conclusions are searched, and dated by their session', async () => {
  const { store, call } = await start(subject)
  await ingest(store)
  expect(await store.search({ text: 'cello sister', topK: 5 }, call)).toMatchObject([
    { text: 'Ana said: I started cello lessons.', time: SESSIONS[1].time },
    { text: 'Ben said: My sister moved to Lisbon.', time: SESSIONS[0].time },
  ])
})

test('a message keeps its speaker, date and turn', async () => {
  const { double, store, call } = await start(subject, { search: 'messages' })
  await ingest(store)
  expect(double.memory.all()[0].message).toMatchObject({
    peer_id: 'Ana',
    created_at: SESSIONS[0].time,
  })
  expect(await store.search(QUERY, call)).toMatchObject([
    { text: 'Ana: I adopted a greyhound called Biscuit.', turnIds: ['t1'] },
  ])
})

test('a message’s time shows the speaker’s own day', async () => {
  const { double, store } = await start(subject)
  await ingest(store, [{ ...SESSIONS[0], localTime: '2023-05-09T01:56:00.000+12:00' }])
  expect(double.memory.all()[0].message.created_at).toBe('2023-05-09T01:56:00.000Z')
})

test('names that are no valid ids become different peers', async () => {
  const { scope, store } = await start(subject)
  const turns = ['Ana Ruiz', 'Ana_Ruiz', 'Zoë', 'Zoe', '小明', '小红'].map((speaker) => ({
    ...SESSIONS[0].turns[0],
    speaker,
  }))
  await ingest(store, [{ ...SESSIONS[0], turns }])
  expect(scope.state.get('peers')).toHaveLength(6)
  expect(scope.state.get('peers')).toEqual(expect.arrayContaining(['Ana_Ruiz', 'Zoe']))
})

test('dreams start once the queue is empty, and are waited for', async () => {
  const { double, store } = await start(subject, { dream: true })
  await ingest(store)
  const texts = double.memory.all().map(({ text }) => text)
  expect(texts.slice(3)).toEqual(['a dream', 'a dream'])
})

test('Honcho’s own answer is asked for with the date of the question', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  expect((await store.answer(QUERY, call)).text).toContain('Biscuit')
  expect(double.requests.at(-1).body.query).toBe('[1 July 2023] greyhound')
})

test('a server without a workspace’s answer asks the peer that the question names', async () => {
  const { double, store, call } = await start(subject)
  await ingest(store)
  double.failWith(404)
  const { text } = await store.answer({ ...QUERY, text: 'Where is Ben’s sister?' }, call)
  expect(text).toContain('Lisbon')
  expect(double.requests.at(-1).params.id).toBe('Ben')
})

test('a later step is waited for, though its work is enqueued after the reply', async () => {
  const { store, call } = await start(subject)
  await ingest(store, [SESSIONS[0]])
  await ingest(store, [SESSIONS[1]])
  expect(await store.search({ text: 'cello', topK: 5 }, call)).toHaveLength(1)
})

test('a later step without a conclusion is an error, unless it may be small talk', async () => {
  const { double, store } = await start(subject)
  await ingest(store, [SESSIONS[0]])
  double.memory.failing = true
  await ingest(store, [SESSIONS[1]])
  const substantial = { ...longSession(30), id: 's3' }
  await expect(ingest(store, [substantial])).rejects.toThrow('from 1 of 1 new sessions')
})

test('the vendor preset dreams, and observes people but not an assistant', async () => {
  const { double, store } = await start(subject, { preset: 'vendor' })
  const reply = { id: 't9', role: 'assistant', text: 'Try a harness.' }
  await ingest(store, [SESSIONS[0], { id: 's2', turns: [reply] }])
  const bodies = double.sentTo('POST /v3/workspaces/{ws}/sessions').map(({ body }) => body)
  expect(bodies.map(({ peers }) => peers)).toEqual([
    { Ana: {}, Ben: {} },
    { assistant: { observe_me: false } },
  ])
  expect(bodies[0].configuration).toEqual({ summary: { enabled: false } })
  const dreams = double.sentTo('POST /v3/workspaces/{ws}/schedule_dream')
  expect(dreams.map(({ body }) => body.observer)).toEqual(['Ana', 'Ben'])
})

test('an option wins over the preset', async () => {
  const { double, store } = await start(subject, { preset: 'vendor', dream: false })
  await ingest(store)
  expect(double.sentTo('POST /v3/workspaces/{ws}/schedule_dream')).toEqual([])
})

test('only the hosted service needs a key', async () => {
  await expect(adapter()).rejects.toThrow('needs HONCHO_API_KEY')
  await expect(adapter({ baseUrl: 'http://127.0.0.1:8000' })).resolves.toHaveProperty('open')
})
