import { AsyncLocalStorage } from 'node:async_hooks'
import { randomBytes } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { withDeadline } from '../../calls/retry.ts'
import type { Adapter, Awaitable, Call, Memory, Scope, Store } from '../../contract/adapter.ts'
import { parseDate } from '../../text/dates.ts'
import { pollUntil } from '../wait.ts'
import { type Fact, SPEAKERS } from './story.ts'

export const TOP_K = 10
const RETRIES = 3

export interface Timing {
  /** The deadline of each call, and of each wait for `ready`. */
  readyTimeoutMs: number
  pollMs: number
  /** How long to watch for a memory that is late to appear or to go. */
  settleMs: number
}

// As lenient as a run is: a number may be an id, and a Date a time.
const id = z.union([z.string(), z.number()]).transform(String)
const time = z
  .union([z.string(), z.number(), z.date().transform((date) => date.toISOString())])
  .transform((value) => parseDate(String(value)))
  .pipe(z.string('expected an ISO date'))
const memoriesSchema = z.array(
  z.object({
    text: z.string(),
    id: id.nullish(),
    time: time.nullish(),
    validUntil: time.nullish(),
    score: z.number().nullish(),
    turnIds: z.array(id).nullish(),
    sessionId: id.nullish(),
  }),
)

/** One store, driven as a run drives it. */
export interface Driver {
  scope: Scope
  store: Store
  call<T>(work: (call: Call) => Awaitable<T>): Promise<T>
  ingest(...facts: Fact[]): Promise<void>
  waitUntilReady(): Promise<void>
  search(text: string, topK?: number): Promise<Memory[]>
  /** The hits for a fact's question that state the fact. */
  recall(fact: Fact): Promise<Memory[]>
  list(): Promise<Memory[]>
}

export function newScope(index: number): Scope {
  const state = new Map<string, string>()
  return {
    id: `check-${randomBytes(6).toString('hex')}`,
    index,
    speakers: SPEAKERS,
    state: {
      get: (key) => (state.has(key) ? JSON.parse(state.get(key) ?? 'null') : undefined),
      set: (key, value) => void state.set(key, JSON.stringify(value)),
    },
  }
}

export async function openDriver(adapter: Adapter, scope: Scope, timing: Timing): Promise<Driver> {
  const call: Driver['call'] = (work) =>
    withDeadline(
      ({ signal }) => work({ signal, retries: RETRIES }),
      timing.readyTimeoutMs,
      'The call hangs, or the store never becomes ready.',
    )
  const store = await call((context) => adapter.open(scope, context))
  const waitUntilReady = (): Promise<void> =>
    call((context) => {
      const isReady = (): Awaitable<boolean> => store.ready?.(context) ?? !store.ready
      return pollUntil(isReady, { signal: context.signal, pollMs: timing.pollMs })
    })
  const search: Driver['search'] = async (text, wanted = TOP_K) => {
    const topK = Math.min(wanted, adapter.traits?.maxTopK ?? wanted)
    return checked('search', await call((context) => store.search({ text, topK }, context)))
  }
  return {
    scope,
    store,
    call,
    waitUntilReady,
    search,
    async ingest(...facts) {
      for (const { session } of facts) {
        await call((context) => store.add(structuredClone(session), context))
      }
      await call((context) => store.flush?.(context))
      await waitUntilReady()
    },
    recall: async (fact) => stating(fact, await search(fact.question)),
    list: async () =>
      checked('list', await call((context) => (store.list ? store.list(context) : []))),
  }
}

export function stating(fact: Fact, memories: Memory[]): Memory[] {
  return memories.filter(({ text }) => text.toLowerCase().includes(fact.marker.toLowerCase()))
}

/** Whether the condition holds now or comes to hold within the settling time. */
export async function eventually(holds: () => Promise<boolean>, timing: Timing): Promise<boolean> {
  const deadlineMs = performance.now() + timing.settleMs
  while (!(await holds())) {
    if (performance.now() >= deadlineMs) return false
    await sleep(Math.min(timing.pollMs, timing.settleMs))
  }
  return true
}

function checked(method: string, memories: Memory[]): Memory[] {
  const { data, error } = memoriesSchema.safeParse(memories)
  const [issue] = error?.issues ?? []
  if (!issue) return data as Memory[]
  const place = issue.path.length > 0 ? ` at ${issue.path.join('.')}` : ''
  throw new Error(`${method} must return an array of { text, … }; ${issue.message}${place}`)
}

/** Breaks the backend, or something that it needs, and returns the function that mends it. */
export type Outage = () => Awaitable<() => Awaitable<unknown>>

const offline = new AsyncLocalStorage<{ active: boolean }>()

/** Whether the work rejects while the backend is out of reach. */
export async function failsDuring(
  outage: Outage | undefined,
  driver: Driver,
  work: (call: Call) => Promise<unknown>,
): Promise<boolean> {
  const mend = await outage?.()
  try {
    await driver.call(({ signal }) =>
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
