import { AsyncLocalStorage } from 'node:async_hooks'
import type { Awaitable, Call } from '../../contract/adapter.ts'
import type { Probe } from './driver.ts'

/** Breaks the backend, or something that it needs, and returns the function that mends it. */
export type Outage = () => Awaitable<() => Awaitable<unknown>>

const offline = new AsyncLocalStorage<{ active: boolean }>()

/** Whether the work rejects while the backend is out of reach. */
export async function failsDuring(
  outage: Outage | undefined,
  probe: Probe,
  work: (call: Call) => Promise<unknown>,
): Promise<boolean> {
  const mend = await outage?.()
  try {
    await probe.call(({ signal }) =>
      outage ? work({ signal }) : withoutFetch(() => work({ signal: AbortSignal.abort() })),
    )
    return false
  } catch {
    return true
  } finally {
    await mend?.()
  }
}

/** Only the work's own requests fail: other code in the process keeps its network. */
async function withoutFetch(work: () => Promise<unknown>): Promise<void> {
  const { fetch } = globalThis
  const state = { active: true }
  globalThis.fetch = (...request) =>
    offline.getStore()?.active
      ? Promise.reject(new TypeError('fetch failed', { cause: new Error('a staged outage') }))
      : fetch(...request)
  try {
    await offline.run(state, work)
  } finally {
    state.active = false
    globalThis.fetch = fetch
  }
}
