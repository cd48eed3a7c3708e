import { describe, expect, test } from 'vitest'
import { checkAdapter, describeConformance } from '../../../src/adapter/conformance/index.ts'
import { serve } from '../../support/server.ts'

const QUICK = { readyTimeoutMs: 5000, pollMs: 5, settleMs: 50 }

const words = (text) => text.toLowerCase().match(/[a-z]{4,}/g) ?? []

/** A sound adapter. `change` gets each store and returns the methods that replace its own. */
function adapterWith(change = () => ({}), traits = { persistent: true }) {
  const scopes = new Map()
  const storeOf = (id) => {
    const list = () => scopes.get(id) ?? []
    return {
      list,
      add({ id: sessionId, time, turns }) {
        const added = turns.map(({ id, text }) => ({ text, time, sessionId, turnIds: [id] }))
        scopes.set(id, [...list(), ...added])
      },
      search({ text, topK }, call) {
        call.signal.throwIfAborted()
        const matches = (memory) => words(memory.text).some((word) => words(text).includes(word))
        return list().filter(matches).slice(0, topK)
      },
      clear: () => scopes.delete(id),
    }
  }
  const open = ({ id }) => ({ ...storeOf(id), ...change(storeOf(id), { id, scopes, storeOf }) })
  return { name: 'test', traits, scopes, open }
}

const withHits = (change) => (store) => ({
  search: (query, call) => store.search(query, call).map(change),
})

async function namesWith(status, adapter, options = {}) {
  const results = await checkAdapter(adapter, { ...QUICK, ...options })
  return results.filter((result) => result.status === status).map(({ name }) => name)
}

/** Sessions become searchable only after the next search. */
function lagging(store) {
  const queue = []
  const index = () => queue.splice(0).map(store.add).length === 0
  return {
    index,
    add: (session) => queue.push(session),
    search(query, call) {
      const hits = store.search(query, call)
      index()
      return hits
    },
  }
}

describeConformance(() => adapterWith(), QUICK)

test('a sound adapter passes every check and is left empty', async () => {
  const adapter = adapterWith()
  expect(await namesWith('passed', adapter)).toHaveLength(12)
  expect(adapter.scopes.size).toBe(0)
})

describe('a broken adapter fails the check for its fault, and no other', () => {
  test.for([
    ['stores nothing', 'what is added is found', () => ({ add() {} })],
    ['returns bare strings', 'what is added is found', withHits((hit) => hit.text)],
    [
      'returns an unreadable date',
      'what is added is found',
      withHits((hit) => ({ ...hit, time: 'x' })),
    ],
    [
      'ignores later steps',
      'what is added is found',
      (store) => ({ add: (session) => store.list().length < 10 && store.add(session) }),
    ],
    [
      'is ready too soon',
      'readiness is honest',
      (store) => ({ ...lagging(store), ready: () => true }),
    ],
    ['indexes late and has no ready', 'readiness is honest', lagging],
    [
      'learns only from the user',
      'both speakers are kept',
      (store) => ({
        add: (session) =>
          store.add({ ...session, turns: session.turns.filter(({ role }) => role === 'user') }),
      }),
    ],
    [
      'searches every scope',
      'scopes do not leak',
      (store, { id, scopes, storeOf }) => ({
        search: (query, call) =>
          (scopes.has(id) ? [...scopes.keys()].map(storeOf) : [store])
            .flatMap((each) => each.search(query, call))
            .slice(0, query.topK),
      }),
    ],
    ['drops dates', 'dates survive', withHits((hit) => ({ ...hit, time: undefined }))],
    [
      'stamps the clock',
      'dates survive',
      withHits((hit) => ({ ...hit, time: new Date().toJSON() })),
    ],
    [
      'ignores top-k',
      'top-k holds',
      (store) => ({ search: (query, call) => store.search({ ...query, topK: 9 }, call) }),
    ],
    ['makes up ids', 'hits name their source', withHits((hit) => ({ ...hit, turnIds: ['7'] }))],
    [
      'lists one page',
      'list shows everything',
      (store) => ({ list: () => store.list().slice(0, 10) }),
    ],
    ['clears nothing', 'clear clears', () => ({ clear() {} })],
    ['clears every scope', 'clear clears', (_, { scopes }) => ({ clear: () => scopes.clear() })],
    [
      'hides a failed search',
      'failures surface',
      (store) => ({
        search: (query, call) => (call.signal.aborted ? [] : store.search(query, call)),
      }),
    ],
    [
      'hides a failed add',
      'failures surface',
      (store) => ({ add: (session, call) => call.signal.aborted || store.add(session) }),
    ],
  ])('%s', async ([, rule, change]) => {
    expect(await namesWith('failed', adapterWith(change))).toEqual([rule])
  })
})

test('a store that is never ready fails at the deadline and is still cleared', async () => {
  const adapter = adapterWith(() => ({ ready: () => false }))
  const [first] = await checkAdapter(adapter, { ...QUICK, readyTimeoutMs: 50 })
  expect(first).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('never becomes'),
  })
  expect(adapter.scopes.size).toBe(0)
})

test('an adapter that only claims to be persistent fails', async () => {
  const forgetful = { ...adapterWith(), open: (scope) => adapterWith().open(scope) }
  expect(await namesWith('failed', forgetful)).toEqual(['a reopened scope keeps its memories'])
})

test('a swallowed network error shows even when the adapter ignores its signal', async () => {
  const { url } = await serve((_, response) => response.end())
  const { fetch: before } = globalThis
  const live = { signal: new AbortController().signal }
  const adapter = adapterWith((store) => ({
    search: (query) =>
      fetch(url)
        .then(() => store.search(query, live))
        .catch(() => []),
  }))
  expect(await namesWith('failed', adapter)).toEqual(['failures surface'])
  expect(globalThis.fetch).toBe(before)
})

test("the caller's own outage is staged and mended", async () => {
  let isDown = false
  const outage = () => {
    isDown = true
    return () => {
      isDown = false
    }
  }
  const adapter = adapterWith((store) => ({ add: (session) => isDown || store.add(session) }))
  expect(await namesWith('failed', adapter, { outage })).toEqual(['failures surface'])
  expect(isDown).toBe(false)
})

test.each([
  ['sound', {}],
  ['broken', { add() {} }],
])('every store of a %s adapter is closed once, and last', async (_, methods) => {
  const logs = []
  const adapter = adapterWith((store) => {
    const log = logs[logs.push([]) - 1]
    const clear = () => log.push('clear') && store.clear()
    return { ...methods, clear, close: () => log.push('close') }
  })
  await checkAdapter(adapter, QUICK)
  expect(logs[0]).toEqual(['clear', 'close'])
  for (const log of logs) expect(log.join()).toMatch(/^(clear,)?close$/)
})

test('a close that fails is reported', async () => {
  const adapter = adapterWith(() => ({ close: () => Promise.reject(new Error('busy')) }))
  expect(await namesWith('failed', adapter)).toEqual(['the test stores are removed'])
})

test('stores that could not be removed are named', async () => {
  const adapter = adapterWith(() => ({ clear: () => Promise.reject(new Error('refused')) }))
  const { status, detail } = (await checkAdapter(adapter, QUICK)).at(-1)
  expect(status).toBe('failed')
  for (const id of adapter.scopes.keys()) expect(detail).toContain(id)
})

test('a backend that rewords, dates in the text and indexes late is treated fairly', async () => {
  const adapter = adapterWith((store) => {
    const { index, add } = lagging(store)
    const reword = ({ text, time }) => ({ text: `In ${time.slice(0, 4)}: ${text.toUpperCase()}` })
    return { add, ready: index, ...withHits(reword)(store) }
  })
  expect(await namesWith('failed', adapter)).toEqual([])
})

test('what an adapter does not offer is skipped, never passed', async () => {
  const bare = adapterWith(() => ({ list: undefined, clear: undefined }), { dates: 'none' })
  expect(await namesWith('skipped', bare)).toEqual([
    'dates survive',
    'list shows everything',
    'a reopened scope keeps its memories',
    'clear clears',
    'the test stores are removed',
  ])
})
