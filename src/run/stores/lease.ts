import { createHistoryIndex } from '../../analysis/diagnosis/trace.ts'
import type { Case } from '../../benchmark/cases.ts'
import { createLimiter, type Release } from '../../calls/limiter.ts'
import type { Scenario } from '../../contract/benchmark.ts'
import type { StoreRecord } from '../../contract/record.ts'
import { groupBy } from '../../support/collections.ts'
import type { Retriever } from '../answerers/answerer.ts'
import { storeOwners } from '../plan/setup.ts'
import { type BorrowedStores, createBorrowedKeeper } from './borrowed-store.ts'
import { createOwnKeeper } from './own-store.ts'
import type { StepView } from './retriever.ts'
import { clearOwnStore, keepsStores } from './scope.ts'
import { openSite, type Site, type StoreKeeper, type StoreServices } from './site.ts'
import { joinStores } from './speakers.ts'

/** Gives a case its store, which stays at that case's step until `use` has ended. */
export type Lease = <Value>(use: (store: Retriever) => Promise<Value>) => Promise<Value>

export interface StorePool {
  /** A lease for each of a scenario's cases. Later steps wait until each has been used. */
  lease(cases: Case[]): [Case, Lease][]
  /** Waits until every store has been cleared or closed. */
  close(): Promise<void>
}

export interface PoolOptions {
  /** The cases that need a store. */
  cases: Case[]
  /** Ingested afresh, whatever an earlier attempt left. */
  restarted: Set<Scenario>
  borrowed?: BorrowedStores
}

export function createStorePool(services: StoreServices, options: PoolOptions): StorePool {
  const { setup, journal, breakers } = services
  const { restarted, borrowed } = options
  // Bounds the scenarios whose history and store are alive.
  const residency = createLimiter(setup.settings.residentScenarios)
  const uncleared = [...journal.stores.values()].filter(({ status }) => status !== 'cleared')
  const leftovers = groupBy(uncleared, (store) => store.scenario)
  const closings: Promise<void>[] = []

  function keeperOf(site: Site): StoreKeeper {
    if (borrowed) return createBorrowedKeeper(site, borrowed)
    const { scenario, speaker } = site
    const own = leftovers.get(scenario.id)?.filter((record) => record.speaker === speaker)
    return createOwnKeeper(site, own ?? [], !restarted.has(scenario))
  }

  function keepersOf(site: Site): StoreKeeper[] {
    const owners = storeOwners(setup, services.backend.adapter.traits, site.scenario)
    return owners.map((speaker) => keeperOf({ ...site, speaker }))
  }

  function leaseScenario(cases: Case[]): [Case, Lease][] {
    const index = createHistoryIndex()
    let leave: Release | undefined
    let site: Site | undefined
    let keepers: StoreKeeper[] | undefined
    let isDone = true

    async function advance(step: [Case, ...Case[]]): Promise<Retriever> {
      const { stepIndex } = step[0]
      leave ??= await residency.acquire()
      site ??= await openSite(services, step[0])
      keepers ??= keepersOf(site)
      const needsBefore = stepIndex > 0 && step.some(({ question }) => question.task === 'list')
      const views: StepView[] = []
      for (const { through } of keepers) {
        const storedBefore = needsBefore ? (await through(stepIndex - 1)).stored : []
        const ready = await breakers.ingest(() => through(stepIndex))
        views.push({ ...ready, storedBefore, index })
      }
      return joinStores(site, views)
    }

    async function release(): Promise<void> {
      for (const keeper of keepers ?? []) await keeper.release(isDone)
      site = keepers = undefined
      leave?.()
    }

    // Settles when the step before is free. A failed ingestion fails all later steps too.
    let free: Promise<unknown> = Promise.resolve()

    function leaseStep(step: Case[]): [Case, Lease][] {
      const ready = free.then(() => advance(step as [Case, ...Case[]]))
      let leasesLeft = step.length
      let setFree: (ready: Promise<Retriever>) => void
      free = new Promise((resolve) => {
        setFree = resolve
      })
      const lease: Lease = async (use) => {
        try {
          return await use(await ready)
        } catch (error) {
          isDone = false
          throw error
        } finally {
          if (--leasesLeft === 0) setFree(ready)
        }
      }
      return step.map((item) => [item, lease])
    }

    const leases = [...groupBy(cases, (item) => item.stepIndex).values()].flatMap(leaseStep)
    closings.push(free.then(release, release))
    return leases
  }

  /** A crash between a scenario's last search and its clearing leaves a store that no case visits. */
  function unvisited(): StoreRecord[] {
    const visited = new Set(options.cases.map(({ scenario }) => scenario.id))
    return uncleared.filter(({ scenario }) => !visited.has(scenario))
  }

  return {
    lease: leaseScenario,
    async close() {
      await Promise.all(closings)
      if (keepsStores(setup.settings)) return
      await Promise.all(unvisited().map((record) => clearOwnStore(services, record)))
    },
  }
}
