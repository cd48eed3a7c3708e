import { randomUUID } from 'node:crypto'
import { KEY, serveDouble } from './router.ts'

const MAX_POLLS = 2000

export const SESSIONS = [
  {
    id: 's1',
    time: '2023-05-08T13:56:00.000Z',
    turns: [
      { id: 't1', role: 'user', speaker: 'Ana', text: 'I adopted a greyhound called Biscuit.' },
      { id: 't2', role: 'assistant', speaker: 'Ben', text: 'My sister moved to Lisbon.' },
    ],
  },
  {
    id: 's2',
    time: '2023-06-20T09:00:00.000Z',
    turns: [{ id: 't3', role: 'user', speaker: 'Ana', text: 'I started cello lessons.' }],
  },
]

export const QUERY = { text: 'greyhound', topK: 5, time: '2023-07-01T00:00:00.000Z' }

export const newCall = (overrides = {}) => ({ signal: AbortSignal.timeout(60_000), ...overrides })

/** State goes through JSON, as it does when a run saves it. */
export function newScope(overrides = {}) {
  const saved = new Map()
  const state = {
    get: (key) => (saved.has(key) ? JSON.parse(saved.get(key)) : undefined),
    set: (key, value) => saved.set(key, JSON.stringify(value ?? null)),
  }
  const id = `mt-${randomUUID().slice(0, 18)}`
  return { id, index: 0, speakers: ['Ana', 'Ben'], state, ...overrides }
}

/** A session of `count` different turns, each with the word "pebble". */
export function longSession(count) {
  const turns = Array.from({ length: count }, (_, index) => ({
    ...SESSIONS[0].turns[index % 2],
    id: `n${index}`,
    text: `I found pebble p${index}x.`,
  }))
  return { ...SESSIONS[0], turns }
}

/** Adds and flushes, without waiting. */
export async function write(store, sessions = SESSIONS, call = newCall()) {
  for (const session of sessions) await store.add(session, call)
  await store.flush?.(call)
}

/** One step, as the core runs it: add, flush, then poll until ready. */
export async function ingest(store, sessions = SESSIONS, call = newCall()) {
  await write(store, sessions, call)
  for (let polls = 0; store.ready && !(await store.ready(call)); polls++) {
    if (polls === MAX_POLLS) throw new Error('the store never became ready')
  }
}

/**
 * Starts a subject's double and opens one empty store on it. A subject is `{ adapter, double,
 * options? }`: the adapter's factory, the double's definition, and the adapter's options as an
 * object (added to `baseUrl` and `apiKey`) or as a function of `{ url, key }` (used alone).
 */
export async function start(subject, overrides = {}) {
  const double = await serveDouble(subject.double)
  const { options } = subject
  const create = (key = KEY) => {
    const { url } = double
    const given =
      typeof options === 'function'
        ? options({ url, key })
        : { baseUrl: url, apiKey: key, ...options }
    return subject.adapter({ ...given, ...overrides })
  }
  const adapter = await create()
  const scope = newScope()
  const call = newCall()
  return { double, create, adapter, scope, call, store: await adapter.open(scope, call) }
}

/** Uses every method of a store once, and returns the double with its recorded requests. */
export async function exercise(subject, overrides = {}) {
  const { double, store, call } = await start(subject, overrides)
  await ingest(store)
  await store.search(QUERY, call)
  await store.list?.(call)
  await store.answer?.(QUERY, call)
  await store.clear?.(call)
  return double
}
