import { expect, test } from 'vitest'
import { createStop } from '../../src/calls/stop.ts'
import { createBackend } from '../../src/run/backend.ts'

const silent = { info() {}, once() {}, debug() {} }
const settings = { concurrency: 1, retries: 0, adapterTimeoutMs: 20 }
const backend = createBackend({ name: 'mine' }, settings, createStop(), silent)

test('a call that hangs fails at its deadline, and a copy of its signal is aborted', async () => {
  let copy: { signal: AbortSignal }
  const hanging = backend.read('search', (call) => {
    copy = { ...call }
    return new Promise(() => {})
  })
  await expect(hanging).rejects.toThrow(/mine failed in search: no reply within 20 ms/)
  expect(copy.signal.aborted).toBe(true)
})

test('a signal that is first read after the deadline is aborted too', async () => {
  let kept: { signal: AbortSignal }
  const hanging = backend.write('add', (call) => {
    kept = call
    return new Promise(() => {})
  })
  await expect(hanging).rejects.toThrow('MEMTRIAL_ADAPTER_TIMEOUT_MS')
  expect(kept.signal.aborted).toBe(true)
})

test('an adapter may replace the signal before it passes the call on', async () => {
  const { signal } = new AbortController()
  const { value } = await backend.read('search', (call) => Object.assign(call, { signal }).signal)
  expect(value).toBe(signal)
})

test('a method that throws at once fails its call and frees its slot', async () => {
  const throwing = backend.read('search', () => {
    throw new Error('no index')
  })
  await expect(throwing).rejects.toThrow('mine failed in search: no index')
  expect((await backend.read('search', () => [])).value).toEqual([])
})
