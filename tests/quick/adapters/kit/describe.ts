import { describe, expect, test } from 'vitest'
import { checkAdapter } from '../../../../src/adapter/conformance/check.ts'
import { ingest, longSession, newCall, newScope, QUERY, SESSIONS, start, write } from './drive.ts'

const textOf = (memories) => memories.map(({ text }) => text).join('\n')
const carriesFirstTurn = ({ body }) => JSON.stringify(body ?? '').includes('greyhound')

/**
 * The cases that every HTTP adapter must pass. Besides what `start` reads, a subject may have:
 * - `failedJob`: `error` (default) if the backend reports a failure, `never-ready` if the job just
 *   never ends, or `invisible` if nothing shows it.
 * - `manyTurns`: enough turns to pass the backend's batch limit and page size (230).
 * - `quiet`: true if readiness rests on `stableMs` and `settleMs` alone.
 * - `hasPreset`: true if it takes `preset: 'vendor'`.
 * - `keyless`: true if the backend takes no key.
 */
export function describeHttpAdapter(title, subject) {
  const variants = subject.hasPreset ? [{}, { preset: 'vendor' }] : [{}]
  describe(title, () => {
    test.each(variants)('passes the conformance suite with %j', async (options) => {
      const { adapter } = await start(subject, options)
      const results = await checkAdapter(adapter, { pollMs: 1, readyTimeoutMs: 60_000 })
      expect(results.filter(({ status }) => status === 'failed')).toEqual([])
      expect(results.map(({ status }) => status)).toContain('passed')
    })
    ingestionCases(subject)
    scopeCases(subject)
    faultCases(subject)
  })
}

function ingestionCases(subject) {
  const { failedJob = 'error', manyTurns = 230 } = subject

  test('is ready only once slow indexing has finished', async () => {
    const { store, call } = await start(subject)
    await ingest(store)
    expect(textOf(await store.search(QUERY, call))).toContain('Biscuit')
    expect(textOf(await store.search({ ...QUERY, text: 'cello' }, call))).toContain('lessons')
  })

  if (subject.quiet) {
    test('does not take what earlier steps left for the end of a later one', async () => {
      const { double, store, call } = await start(subject, { stableMs: 0, settleMs: 600_000 })
      double.memory.stalled = true
      await write(store, [SESSIONS[0]])
      expect(await store.ready(call)).toBe(false)
      double.memory.stalled = false
      await ingest(store, [])

      double.memory.stalled = true
      await write(store, [SESSIONS[1]])
      for (let polls = 0; polls < 5; polls++) expect(await store.ready(call)).toBe(false)
      double.memory.stalled = false
      await ingest(store, [])
      expect(textOf(await store.search({ ...QUERY, text: 'cello' }, call))).toContain('lessons')
    })
  }

  if (failedJob !== 'invisible') {
    test('does not count a failed job as done', async () => {
      const { double, store, call } = await start(subject)
      double.memory.failing = true
      if (failedJob === 'error') {
        await expect(ingest(store)).rejects.toMatchObject({ name: 'CallError' })
        return
      }
      await write(store)
      for (let polls = 0; polls < 10; polls++) expect(await store.ready(call)).toBe(false)
    })
  }

  test('keeps to batch limits and follows paging', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store, [longSession(manyTurns)])
    const held = store.list ? await store.list(call) : double.memory.all()
    const pebbles = textOf(held).match(/\bp\d+x\b/g)
    expect(new Set(pebbles).size).toBe(manyTurns)
    expect(pebbles).toHaveLength(manyTurns)
  })

  test('loses nothing of a very long turn', async () => {
    const { double, store } = await start(subject)
    const { turns } = longSession(2000)
    const text = turns.map((turn) => turn.text).join(' ')
    await ingest(store, [{ ...SESSIONS[0], turns: [{ ...turns[0], text }] }])
    expect(new Set(textOf(double.memory.all()).match(/\bp\d+x\b/g)).size).toBe(turns.length)
  })

  test('takes a very long question', async () => {
    const { store, call } = await start(subject)
    await ingest(store)
    const query = { ...QUERY, text: 'greyhound '.repeat(1100) }
    expect(textOf(await store.search(query, call))).toContain('Biscuit')
    await store.answer?.(query, call)
  })

  test('takes a session without turns', async () => {
    const { store, call } = await start(subject)
    await ingest(store, [{ id: 's0', turns: [] }])
    expect(await store.search(QUERY, call)).toEqual([])
  })

  test('makes up no date for an undated session', async () => {
    const { double, store, call } = await start(subject)
    await ingest(store, [{ ...SESSIONS[0], time: undefined }])
    expect(textOf(await store.search({ text: 'greyhound', topK: 5 }, call))).toContain('Biscuit')
    const sent = JSON.stringify(double.requests.map(({ body }) => body))
    expect(sent).not.toContain(new Date().toISOString().slice(0, 10))
  })
}

function scopeCases(subject) {
  test('gives an empty result for an empty store', async () => {
    const { store, call } = await start(subject)
    expect((await store.list?.(call)) ?? []).toEqual([])
    expect(await store.search(QUERY, call)).toEqual([])
    await store.clear?.(call)
  })

  test('finds a scope again from its saved state, and clears no other', async () => {
    const { double, adapter, create, scope, store, call } = await start(subject)
    const other = await adapter.open(newScope({ index: 1 }), call)
    await ingest(store)
    await ingest(other)
    const reopened = await (await create()).open(scope, call)
    expect(textOf(await reopened.search(QUERY, call))).toContain('Biscuit')
    if (!reopened.clear) return
    const held = () => textOf(double.memory.all()).match(/greyhound/g).length
    const heldByBoth = held()
    await reopened.clear(call)
    // An adapter that only forgot its ids would find nothing either.
    expect(held()).toBe(heldByBoth / 2)
    await reopened.clear(call)
    expect(await reopened.search(QUERY, call)).toEqual([])
    expect(textOf(await other.search(QUERY, call))).toContain('Biscuit')
  })
}

function faultCases(subject) {
  if (!subject.keyless) {
    test('stops the run on a 401', async () => {
      const { create, call } = await start(subject)
      const attempt = async () => ingest(await (await create('wrong')).open(newScope(), call))
      await expect(attempt()).rejects.toMatchObject({ kind: 'fatal' })
    })
  }

  test('waits out a 429 on a write, and stores the turn once', async () => {
    const { double, store } = await start(subject)
    const call = newCall({ retries: 2 })
    double.failWith(429, { when: carriesFirstTurn })
    await ingest(store, SESSIONS, call)
    expect(double.requests.filter(({ status }) => status === 429)).toHaveLength(1)
    expect(textOf(double.memory.all()).match(/greyhound/g)).toHaveLength(1)
  })

  test.each([
    [429, 'rate-limit'],
    [500, 'transient'],
  ])('never turns a %i on a search into "no memories"', async (status, kind) => {
    const { double, store, call } = await start(subject)
    await ingest(store)
    double.failWith(status)
    await expect(store.search(QUERY, call)).rejects.toMatchObject({ kind })
  })

  test('reports a 500 on a write', async () => {
    const { double, store } = await start(subject)
    double.failWith(500, { times: 10, when: carriesFirstTurn })
    await expect(ingest(store)).rejects.toMatchObject({ kind: 'transient' })
  })
}
