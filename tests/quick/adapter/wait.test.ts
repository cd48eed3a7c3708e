import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { untilStable } from '../../../src/adapter/wait.ts'

const call = { signal: new AbortController().signal }

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }))
afterEach(() => void vi.useRealTimers())

/** Polls once a second after each write. A write is its readings; the last one stays. */
async function secondsUntilReady(times, ...writes) {
  let reading: number | string
  const stability = untilStable(async () => reading, times)
  const waits = []
  for (const readings of writes) {
    stability.reset()
    let second = 0
    for (reading = readings[0]; !(await stability.ready(call)); vi.advanceTimersByTime(1000)) {
      reading = readings[++second] ?? reading
    }
    waits.push(second)
  }
  return waits
}

test('what an earlier step left is no sign that a later one was extracted', async () => {
  const late = [3, 3, 3, 3, 3, 3, 5]
  expect(await secondsUntilReady({ stableMs: 2000 }, [0, 3], late)).toEqual([3, 8])
})

test('a write that yields nothing is ready after the settling time', async () => {
  expect(await secondsUntilReady({ stableMs: 2000 }, [0], [3])).toEqual([8, 8])
  expect(await secondsUntilReady({ stableMs: 2000, settleMs: 5000 }, [0], [3])).toEqual([5, 5])
})

test('an empty store can be given longer', async () => {
  expect(await secondsUntilReady({ stableMs: 1000, emptyMs: 9000 }, [0], [3])).toEqual([9, 4])
})

test('a text shows progress that leaves the count as it was', async () => {
  expect(await secondsUntilReady({ stableMs: 2000 }, ['Rome', 'Oslo', 'Bern'])).toEqual([4])
})
