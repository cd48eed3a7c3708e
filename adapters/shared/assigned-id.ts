import type { Call, ScopeState } from '../../src/contract/adapter.ts'

/** Something that the first write creates on the server, under an id that the server chooses. */
export interface AssignedId {
  /** Undefined before it is created and after it is removed. */
  get(): string | undefined
  ensure(call: Call): Promise<string>
  /** Does the last thing that is done with it, such as deleting it, and then forgets the id. */
  release(finish: (id: string) => Promise<unknown>): Promise<void>
}

export function assignedId(
  state: ScopeState,
  key: string,
  create: (call: Call) => Promise<string>,
): AssignedId {
  const get = (): string | undefined => state.get<string | null>(key) ?? undefined
  return {
    get,
    async ensure(call) {
      const id = get() ?? (await create(call))
      if (id !== get()) state.set(key, id)
      return id
    },
    async release(finish) {
      const id = get()
      if (id === undefined) return
      await finish(id)
      state.set(key, null)
    },
  }
}
