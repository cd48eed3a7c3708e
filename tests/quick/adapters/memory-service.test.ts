import { afterEach, describe, expect, test, vi } from 'vitest'
import adapter from '../../../adapters/memory-service.ts'
import { createKeycloak } from './doubles/keycloak.ts'
import { memoryServiceWith, optionsFor } from './doubles/memory-service.ts'
import {
  describeHttpAdapter,
  ingest,
  newScope,
  QUERY,
  SESSIONS,
  start,
  write,
} from './kit/index.ts'

const COUNT = 'GET /admin/v1/memories'
const PROFILE = 'POST /api/consolidate/{user}'

function subjectWith({ keycloak = undefined, ...options } = {}) {
  return {
    adapter,
    double: (memory) => memoryServiceWith({ keycloak, cognition: options.cognition })(memory),
    options: (server) => ({ ...optionsFor(server), ...options }),
    failedJob: 'never-ready',
  }
}

afterEach(vi.useRealTimers)

describeHttpAdapter('memory-service with cognition and Keycloak', subjectWith())
describeHttpAdapter(
  'memory-service on raw turns, as a trusted client',
  subjectWith({ cognition: false, login: 'trusted' }),
)

describe('Keycloak', () => {
  test('a user is created with its role, and removed with its memories', async () => {
    const keycloak = createKeycloak()
    const { double, scope, store, call } = await start(subjectWith({ keycloak }))
    await ingest(store)
    expect(keycloak.users.get(scope.id).roles).toEqual(['user'])
    await store.clear(call)
    expect(keycloak.users.size).toBe(0)
    expect(double.memory.all()).toEqual([])
    expect(double.sentTo('PATCH /v1/conversations/{id}')).toHaveLength(1)
  })

  test('a user who was there before is used, and kept', async () => {
    const keycloak = createKeycloak()
    keycloak.users.set('ana', { id: 'u1', username: 'ana', password: 'benchmark' })
    const options = { keycloak, userIdFormat: '{speakerA}', runSuffix: false }
    const { store, call } = await start(subjectWith(options))
    await ingest(store)
    await store.clear(call)
    expect([...keycloak.users.keys()]).toEqual(['ana'])
  })

  test('tokens are reused, and renewed before they expire', async () => {
    const { double, store, call } = await start(subjectWith())
    const logins = () => double.requests.filter(({ path }) => path.endsWith('/token')).length
    await ingest(store)
    expect(logins()).toBe(2)
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 250_000 })
    expect(await store.search(QUERY, call)).toHaveLength(2)
    expect(logins()).toBe(3)
    vi.setSystemTime(Date.now() + 3_600_000)
    await store.clear(call)
    expect(logins()).toBe(5)
  })
})

describe('user ids', () => {
  const userIdFormat = 'LoCoMo_{convIdx}_{speakerA}-{speakerB}'
  const usersAfterWriting = async (options) => {
    const keycloak = createKeycloak()
    const started = await start(subjectWith({ keycloak, ...options }))
    const scope = newScope({ id: 'run-7', index: 3, speakers: ['Mary Jane', 'Ben'] })
    await write(await started.adapter.open(scope, started.call))
    return [...keycloak.users.keys()]
  }

  test('a format gets the run’s suffix, unless told not to', async () => {
    expect(await usersAfterWriting({ userIdFormat })).toEqual(['locomo_3_mary_jane-ben-run-7'])
    expect(await usersAfterWriting({ userIdFormat, runSuffix: false })).toEqual([
      'locomo_3_mary_jane-ben',
    ])
  })

  test('an unknown placeholder is refused', async () => {
    await expect(adapter({ userIdFormat: '{speaker}' })).rejects.toThrow('{speakerA}')
  })

  test('without the suffix, a store that is not empty is refused and left alone', async () => {
    const subject = subjectWith({ userIdFormat, runSuffix: false })
    const { create, store, call } = await start(subject)
    await ingest(store)
    const second = await (await create()).open(newScope(), call)
    await expect(ingest(second)).rejects.toThrow('already holds data of the user')
    await second.clear(call)
    expect(await store.search(QUERY, call)).toHaveLength(2)

    await store.clear(call)
    await ingest(await (await create()).open(newScope(), call))
  })

  test('two scenarios cannot share a user', async () => {
    const started = await start(subjectWith({ userIdFormat: '{speakerA}', runSuffix: false }))
    const other = await started.adapter.open(newScope({ index: 1 }), started.call)
    const [first, second] = await Promise.allSettled([write(started.store), write(other)])
    expect(first.status).toBe('fulfilled')
    expect(second.reason.message).toContain('Put {convIdx} into userIdFormat')
  })
})

describe('the wait for cognition', () => {
  test('an extraction that gives nothing ends in an error', async () => {
    const { double, store } = await start(subjectWith({ timeoutMs: 20 }))
    double.memory.failing = true
    await expect(ingest(store)).rejects.toThrow('extracted nothing')
  })

  /** Polls every ten seconds, on a clock that only this moves. */
  async function secondsUntilReady(store, call) {
    vi.useFakeTimers({ toFake: ['performance'] })
    let seconds = 0
    for (; !(await store.ready(call)); seconds += 10) vi.advanceTimersByTime(10_000)
    return seconds
  }

  /** A store whose first step was extracted, and whose second is lost by the processor. */
  async function withLostStep(options = {}) {
    const started = await start(subjectWith({ stableMs: 90_000, ...options }))
    await write(started.store, [SESSIONS[0]])
    expect(await secondsUntilReady(started.store, started.call)).toBe(100)
    started.double.memory.failing = true
    await write(started.store, [SESSIONS[1]])
    started.double.memory.failing = false
    return started
  }

  test('a later step that was never extracted is an error, in a new process too', async () => {
    const { create, scope, store, call } = await withLostStep()
    await expect(secondsUntilReady(store, call)).rejects.toThrow('extracted nothing')
    const reopened = await (await create()).open(scope, call)
    await expect(secondsUntilReady(reopened, call)).rejects.toThrow('extracted nothing')
  })

  test('emptySteps accepts such a step after the whole wait', async () => {
    const { store, call } = await withLostStep({ emptySteps: true })
    expect(await secondsUntilReady(store, call)).toBe(600)
  })

  test('memories that do not cite the last session must stand for the settling time', async () => {
    const { double, scope, store, call } = await withLostStep()
    double.memory.store(scope.id, [{ text: 'From an earlier turn', user: scope.id }])
    expect(await secondsUntilReady(store, call)).toBe(360)
  })

  test('the server is asked no more often than pollMs', async () => {
    const { double, store, call } = await start(subjectWith({ pollMs: 60_000 }))
    await write(store)
    for (let polls = 0; polls < 5; polls++) await store.ready(call)
    expect(double.sentTo(COUNT)).toHaveLength(1)
  })

  test('the profile is made once a step, and takes the last place in top-k', async () => {
    const { double, create, scope, store, call } = await start(subjectWith())
    await ingest(store)
    expect(await store.search({ text: 'Ana greyhound', topK: 2 }, call)).toMatchObject([
      { text: expect.stringContaining('Biscuit') },
      { text: 'The profile' },
    ])
    expect(await (await (await create()).open(scope, call)).ready(call)).toBe(true)
    expect(double.sentTo(PROFILE)).toHaveLength(1)
  })

  test('the profile can be left out', async () => {
    const { double, store, call } = await start(subjectWith({ profile: false }))
    await ingest(store)
    expect(await store.search(QUERY, call)).toHaveLength(1)
    expect(double.sentTo(PROFILE)).toEqual([])
  })

  test('a failed profile or a failed embedding is an error', async () => {
    const { double, store } = await start(subjectWith())
    double.failWith(500, { when: ({ path }) => path.startsWith('/api/consolidate/') })
    await expect(ingest(store)).rejects.toThrow('The cognition processor POST')
    double.memory.failing = true
    await expect(ingest(store, [])).rejects.toThrow('failed to index 4 memories')
  })
})

test('both people are sent as users, and an assistant as the AI', async () => {
  const { double, store } = await start(subjectWith())
  const turns = [...SESSIONS[0].turns, { id: 't9', role: 'assistant', text: 'Noted.' }]
  await write(store, [{ ...SESSIONS[0], turns }])
  const sent = double.requests.filter(({ path }) => path.endsWith('/entries'))
  expect(sent.map(({ body }) => body.content[0].role)).toEqual(['USER', 'USER', 'AI'])
})

test('a memory is dated if the turns that it cites are of one session', async () => {
  const { double, store, call } = await start(subjectWith({ profile: false }))
  await ingest(store)
  const [first, second, third] = double.memory.all()
  first.entryIds = [first.id, second.id]
  second.entryIds = [second.id, third.id]
  const times = (await store.list(call)).map(({ time }) => time)
  expect(times).toEqual([SESSIONS[0].time, undefined, SESSIONS[1].time])
})

test.each([
  [true, ['t1', 't3']],
  [false, []],
])('a question that no turn has every word of, with wordByWord: %s', async (wordByWord, ids) => {
  const options = { cognition: false, searchType: 'fulltext', wordByWord }
  const { store, call } = await start(subjectWith(options))
  await ingest(store)
  const hits = await store.search({ text: 'When did Ana get her greyhound?', topK: 5 }, call)
  expect(hits.flatMap(({ turnIds }) => turnIds)).toEqual(ids)
})

test.each(['semantic', 'fulltext'])('a raw %s hit names its turn', async (searchType) => {
  const { double, store, call } = await start(subjectWith({ cognition: false, searchType }))
  await ingest(store)
  expect(await store.search(QUERY, call)).toMatchObject([
    { turnIds: ['t1'], sessionId: 's1', time: SESSIONS[0].time },
  ])
  expect(double.requests.filter(({ path }) => path.startsWith('/admin/v1/'))).toEqual([])
})
