import type { Call, ScopeState } from '../../src/contract/adapter.ts'

type Work = (call: Call) => Promise<unknown>

/** What holds one scope's memories on a server: a bank, a project or a data set. */
export interface Container {
  /** Call before each write. Only the first call creates it. */
  ensure(call: Call): Promise<void>
  remove(call: Call): Promise<void>
  /** For `onStatus`. A 404 means "empty" only while it should not exist: else data was lost. */
  ifAbsent<Reply>(empty: Reply): Record<number, Reply>
}

export function trackContainer(
  state: ScopeState,
  { create, remove }: { create: Work; remove: Work },
): Container {
  return {
    async ensure(call) {
      if (state.get('created')) return
      await create(call)
      state.set('created', true)
    },
    async remove(call) {
      await remove(call)
      state.set('created', false)
    },
    ifAbsent: <Reply>(empty: Reply): Record<number, Reply> =>
      state.get('created') ? {} : { 404: empty },
  }
}
