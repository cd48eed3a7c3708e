import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test } from 'vitest'
import { quotaResetMs, toCallError } from '../../../src/calls/failure.ts'
import { createLimiter } from '../../../src/calls/limiter.ts'
import { createPacer } from '../../../src/calls/pacer.ts'
import { createBreaker, createStop } from '../../../src/calls/stop.ts'
import { createThrottle } from '../../../src/calls/throttle.ts'
import { CallError, withoutIds } from '../../../src/support/errors.ts'

const refusal = (retryAfterMs, message = 'Slow down.') =>
  new CallError('rate-limit', message, { status: 429, retryAfterMs })
const throttleWith = (options) =>
  createThrottle({ concurrency: 4, maxWaitMs: 60_000, signal: createStop().signal, ...options })
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

describe('a throttle', () => {
  test.each([
    ['a rate limit', refusal(200)],
    ['an overload', new CallError('transient', 'Busy.', { status: 503, retryAfterMs: 200 })],
  ])('pauses every call after %s', async (_, failure) => {
    const throttle = throttleWith({ concurrency: 2 })
    const sent = []
    const attempt = async () => {
      if (sent.push(performance.now()) === 1) throw failure
      await sleep(5)
    }
    await Promise.all(times(6, () => throttle.send(attempt)))
    expect(sent).toHaveLength(7)
    expect(Math.min(...sent.slice(2)) - sent[0]).toBeGreaterThanOrEqual(200)
  })

  test('finishes against a server that takes one call at a time, with few refusals', async () => {
    const throttle = throttleWith({ concurrency: 16 })
    let freeAtMs = 0
    let refused = 0
    const attempt = async () => {
      await sleep(1)
      if (performance.now() < freeAtMs && ++refused) throw refusal(20)
      freeAtMs = performance.now() + 20
    }
    await Promise.all(times(40, () => throttle.send(attempt)))
    expect(refused).toBeLessThan(80)
  })

  test.each([
    [3_600_000, 'asks for a pause of 3600 s'],
    [20, 'does not lift within 1 s'],
    [undefined, 'does not lift within 1 s'],
  ])('gives up on a limit that outlasts its time (%s)', async (retryAfterMs, message) => {
    const throttle = throttleWith({ maxWaitMs: 300 })
    const fatal = { kind: 'fatal', message: expect.stringContaining(message) }
    await expect(throttle.send(() => Promise.reject(refusal(retryAfterMs)))).rejects.toMatchObject(
      fatal,
    )
    await expect(throttle.send(async () => 'not sent')).rejects.toMatchObject(fatal)
  })

  test('does not wait for a request that is too large for the quota', async () => {
    const tooLarge = refusal(30_000, 'Request too large for this model')
    const throttle = throttleWith()
    await expect(throttle.send(() => Promise.reject(tooLarge))).rejects.toBe(tooLarge)
    expect(await throttle.send(async () => 'sent')).toBe('sent')
  })

  test('leaves shared slots to other servers while it waits, until a stop', async () => {
    const shared = createLimiter(1)
    const stop = createStop()
    const waiting = throttleWith({ shared, signal: stop.signal })
      .send(() => Promise.reject(refusal(50_000)))
      .catch((error) => error)
    await sleep(20)
    expect(await throttleWith({ shared }).send(async () => 'sent')).toBe('sent')
    stop.request('Interrupted.')
    expect(stop.wasCauseOf(await waiting)).toBe(true)
  })
})

describe('a breaker', () => {
  const failing = (message) => () => Promise.reject(new CallError('permanent', message))
  async function reasonAfter(calls, hasWorked = false) {
    const stop = createStop()
    const breaker = createBreaker({ stop, hasWorked: () => hasWorked, counts: () => true })
    await Promise.allSettled(calls.map(breaker))
    return stop.reason
  }
  const noCredit = (count) => times(count, (n) => failing(`No credit (request id: a${n})`))

  test('stops at ten like failures', async () => {
    expect(await reasonAfter(noCredit(9))).toBeUndefined()
    expect(await reasonAfter(noCredit(10))).toContain('No credit')
  })

  test('does not stop a run in which such a call has worked, however slowly', async () => {
    expect(await reasonAfter(noCredit(20), true)).toBeUndefined()
    expect(await reasonAfter([() => sleep(30), ...noCredit(20)])).toBeUndefined()
  })

  test.each([
    'maximum context length is 4096',
    'prompt is too long: 210000 tokens',
    "The response was filtered due to the prompt triggering Azure's content management policy",
    'Your input was flagged',
  ])('never counts "%s"', async (message) => {
    expect(await reasonAfter(times(20, () => failing(message)))).toBeUndefined()
  })
})

test.each([
  ['{"error":"rate limited","requestId":"kQx"}', '{"error":"rate limited","requestId":"Zp9"}'],
  ['Failed (req_abcdEFGH)', 'Failed (req_zyxwVUTS)'],
  ['No 0b9e1c52-7d0a-4b6f-9c1e-5a2f3d4e6b70', 'No fdecabab-1111-4b6f-9c1e-5a2f3d4e6b71'],
  ['At 2026-01-02T03:04:05Z: wait 1.5s', 'At 2026-01-02T03:04:09Z: wait 20ms'],
])('%s is the same error as %s', (one, other) => {
  expect(withoutIds(one)).toBe(withoutIds(other))
})

test('errors with another status or wording stay apart', () => {
  const messages = ['answered 500: no index', 'answered 503: no index', 'answered 500: no disk']
  expect(new Set(messages.map(withoutIds)).size).toBe(3)
})

test.each([
  { status: 429, headers: new Headers({ 'retry-after': '2' }) },
  { statusCode: 429, headers: { 'Retry-After': '2' } },
  { response: { status: 429, headers: { 'retry-after': 2 } } },
])("a client's error gives its pause (%#)", (fields) => {
  expect(toCallError(Object.assign(new Error('No'), fields))).toMatchObject({
    kind: 'rate-limit',
    retryAfterMs: 2000,
  })
})

test.each([
  [{ ratelimit: '"resolvers";r=0;t=55' }, 55_000],
  [{ ratelimit: '"day";r=900;t=80000, "minute";r=0;t=7' }, 7000],
  [{ ratelimit: 'limit=10, remaining=0, reset=3' }, 3000],
  [{ 'ratelimit-reset': '4' }, 4000],
  [{}, undefined],
])('the quota of %j refills in %s ms', (headers, waitMs) => {
  expect(quotaResetMs(new Headers(headers))).toBe(waitMs)
})

test('a pacer spaces calls out once refusals recur', async () => {
  const pacer = createPacer(createStop().signal)
  for (const _ of [1, 2, 3]) {
    pacer.accepted()
    pacer.refused()
  }
  const startMs = performance.now()
  await Promise.all(times(3, () => pacer.turn()))
  expect(performance.now() - startMs).toBeGreaterThan(1000)
})

test.each([
  ['HTTP 429', 'rate-limit'],
  ['Search failed: 429 slow down', 'rate-limit'],
  ['Too Many Requests', 'rate-limit'],
  ['Rate limit exceeded', 'rate-limit'],
  ['Turn 429 is missing', 'transient'],
])('a plain error that says "%s" is of the kind %s', (message, kind) => {
  expect(toCallError(new Error(message)).kind).toBe(kind)
})
