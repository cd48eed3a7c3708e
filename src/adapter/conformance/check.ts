import type { Adapter, Scope } from '../../contract/adapter.ts'
import { messageOf } from '../../support/errors.ts'
import {
  type Driver,
  eventually,
  newScope,
  type Outage,
  openDriver,
  type Timing,
} from './driver.ts'
import { quote, RULES, type Trial } from './rules.ts'
import { DOG, type Fact, INSTRUMENT, JOB, SISTER } from './story.ts'

const FINDS = 'what is added is found'
const CLEANS_UP = 'the test stores are removed'
const DEFAULT_READY_TIMEOUT_MS = 300_000
const DEFAULT_SETTLE_MS = 10_000

export const CHECK_NAMES: readonly string[] = [FINDS, ...Object.keys(RULES), CLEANS_UP]

export interface CheckResult {
  name: string
  status: 'passed' | 'failed' | 'skipped'
  /** What went wrong and how to cure it, or why the check was skipped. */
  detail?: string
}

export interface CheckOptions extends Partial<Timing> {
  /** Without it, the outage is a failing `fetch` and an aborted signal. */
  outage?: Outage
}

/**
 * Puts five short sessions into three fresh scopes, checks the adapter contract on them, and
 * clears and closes them. The caller closes the adapter.
 */
export async function checkAdapter(
  adapter: Adapter,
  options: CheckOptions = {},
): Promise<CheckResult[]> {
  if (adapter.traits?.reference) {
    return CHECK_NAMES.map((name) => skipped(name, 'a reference point is not a memory system'))
  }
  const { readyTimeoutMs = DEFAULT_READY_TIMEOUT_MS, pollMs = 1000, outage } = options
  const { settleMs = Math.min(DEFAULT_SETTLE_MS, readyTimeoutMs) } = options
  const stores = trackStores(adapter, { readyTimeoutMs, pollMs, settleMs })

  let trial: Trial | undefined
  const results = [
    await attempt(FINDS, async () => {
      trial = { ...stores, ...(await fill(stores)), traits: adapter.traits ?? {}, outage }
    }),
  ]
  for (const [name, rule] of Object.entries(RULES)) {
    const filled = trial
    results.push(
      filled ? await attempt(name, () => rule(filled)) : skipped(name, 'nothing could be found'),
    )
  }
  return [...results, await attempt(CLEANS_UP, () => stores.clearRest().finally(stores.closeAll))]
}

function skipped(name: string, detail: string): CheckResult {
  return { name, status: 'skipped', detail }
}

async function attempt(
  name: string,
  work: () => Promise<{ skipped: string } | undefined>,
): Promise<CheckResult> {
  try {
    const outcome = await work()
    return outcome ? skipped(name, outcome.skipped) : { name, status: 'passed' }
  } catch (error) {
    return { name, status: 'failed', detail: messageOf(error) }
  }
}

type Stores = Pick<Trial, 'timing' | 'openEmpty' | 'reopen' | 'clear'> & {
  clearRest(): Promise<{ skipped: string } | undefined>
  closeAll(): Promise<void>
}

function trackStores(adapter: Adapter, timing: Timing): Stores {
  const uncleared = new Set<Driver>()
  const unclosed: Driver[] = []
  let opened = 0
  const open = async (scope: Scope): Promise<Driver> => {
    const driver = await openDriver(adapter, scope, timing)
    unclosed.push(driver)
    return driver
  }
  const clear = async (driver: Driver): Promise<void> => {
    await driver.call((call) => driver.store.clear?.(call))
    uncleared.delete(driver)
  }
  return {
    timing,
    clear,
    reopen: ({ scope }) => open(scope),
    async openEmpty() {
      const driver = await open(newScope(opened++))
      uncleared.add(driver)
      return driver
    },
    async clearRest() {
      const ids = (): string => [...uncleared].map(({ scope }) => scope.id).join(', ')
      if (uncleared.size === 0) return { skipped: 'no store was opened' }
      if ([...uncleared].some(({ store }) => !store.clear)) {
        return { skipped: `the store has no \`clear\`; if it persists, remove ${ids()}` }
      }
      const errors: unknown[] = []
      for (const driver of uncleared) await clear(driver).catch((error) => errors.push(error))
      if (errors.length > 0) throw new Error(`${ids()} may remain: ${messageOf(errors[0])}`)
    },
    async closeAll() {
      const errors: unknown[] = []
      for (const { store, call } of unclosed) {
        await call((context) => store.close?.(context)).catch((error) => errors.push(error))
      }
      if (errors.length > 0) throw new Error(`A store's \`close\` failed: ${messageOf(errors[0])}`)
    },
  }
}

/** The main store is filled in two steps, so that an index that is built only once shows. */
async function fill({
  openEmpty,
  timing,
}: Stores): Promise<Pick<Trial, 'main' | 'other' | 'late' | 'listedBeforeAdding'>> {
  const late: Fact[] = []
  const expectFound = async (driver: Driver, fact: Fact): Promise<void> => {
    const isFound = async (): Promise<boolean> => (await driver.recall(fact)).length > 0
    if (await isFound()) return
    late.push(fact)
    if (await eventually(isFound, timing)) return
    const hits = quote(await driver.search(fact.question))
    throw new Error(`"${fact.question}" should find "${fact.marker}", but gave ${hits}.`)
  }
  const main = await openEmpty()
  const listedBeforeAdding = await main.list()
  await main.ingest(DOG, JOB)
  await expectFound(main, JOB)
  const other = await openEmpty()
  await other.ingest(SISTER)
  await expectFound(other, SISTER)
  await main.ingest(INSTRUMENT)
  await expectFound(main, INSTRUMENT)
  await expectFound(main, DOG)
  return { main, other, late, listedBeforeAdding }
}
