import { beforeAll, describe, test } from 'vitest'
import type { Adapter, Awaitable } from '../../contract/adapter.ts'
import { CHECK_NAMES, type CheckOptions, type CheckResult, checkAdapter } from './check.ts'

export { type CheckOptions, type CheckResult, checkAdapter } from './check.ts'
export type { Outage } from './driver.ts'

// Every call has a deadline of its own, so Vitest's is switched off.
const NO_TIMEOUT = 0
const CLOSE_TIMEOUT_MS = 60_000

/** Declares one Vitest test per rule of the adapter contract, and closes the adapter afterwards. */
export function describeConformance(
  source: Adapter | (() => Awaitable<Adapter>),
  options: CheckOptions = {},
): void {
  describe('adapter conformance', () => {
    let results: CheckResult[] = []

    beforeAll(async () => {
      const adapter = typeof source === 'function' ? await source() : source
      results = await checkAdapter(adapter, options)
      await adapter.close?.({ signal: AbortSignal.timeout(CLOSE_TIMEOUT_MS) })
    }, NO_TIMEOUT)

    for (const [index, name] of CHECK_NAMES.entries()) {
      test(name, ({ skip }) => {
        const { status = 'failed', detail } = results[index] ?? {}
        if (status === 'failed') throw new Error(detail)
        if (status === 'skipped') skip(detail)
      })
    }
  })
}
