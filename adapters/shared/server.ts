import { z } from 'zod'
import { type Call, CallError, type Http, type ScopeState } from '../../src/kit.ts'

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

/** What is already gone counts as deleted, so that an interrupted `clear` can be repeated. */
export function deleteAt(http: Http, path: string, call: Call): Promise<void> {
  return http({ method: 'DELETE', path, onStatus: { 404: undefined } }, call)
}

export interface Page<Item, Cursor> {
  items: Item[]
  /** The next page's number, offset or token. Absent on the last page. */
  next?: Cursor | null
}

/** Reads a listing to its end. The first call gets no cursor. */
export async function allPages<Item, Cursor = number>(
  read: (cursor: Cursor | undefined) => Promise<Page<Item, Cursor>>,
): Promise<Item[]> {
  const pages: Item[][] = []
  const seen = new Set<Cursor>()
  for (let cursor: Cursor | undefined; ; ) {
    const { items, next } = await read(cursor)
    pages.push(items)
    if (next === undefined || next === null || next === '') return pages.flat()
    if (seen.has(next)) {
      throw new CallError('permanent', `the backend's listing never ends: it repeats page ${next}`)
    }
    seen.add(next)
    cursor = next
  }
}

const TIMEOUT_MS = 5000

/** The version that a self-hosted server reports, for the run's manifest. */
export async function serverVersion(
  http: Http,
  path: string,
  field = 'version',
): Promise<string | undefined> {
  const reply = z.object({ [field]: z.string() })
  const call = { signal: AbortSignal.timeout(TIMEOUT_MS) }
  // Planning needs no server, and a run's first call reports a missing one.
  const found = await http({ method: 'GET', path, reply }, call).catch(() => undefined)
  return found?.[field]
}
