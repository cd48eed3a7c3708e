import type { Stop } from '../../calls/stop.ts'
import { type Breaker, createBreaker } from '../../calls/stop.ts'
import type { Role } from '../../config/endpoints.ts'
import type { Model } from '../../model/model.ts'
import type { Journal } from '../../results/journal.ts'
import type { Ledger } from '../../results/ledger.ts'
import { isSearched } from './record.ts'

export type BackendBreakers = Record<'ingest' | 'search', Breaker>

/** An adapter's errors seldom say whether they will pass, so any that outlasts the retries counts. */
export function createBackendBreakers({ stores, records }: Journal, stop: Stop): BackendBreakers {
  const breaker = (hasWorked: () => boolean): Breaker =>
    createBreaker({ stop, hasWorked, counts: ({ kind }) => kind !== 'fatal' })
  return {
    ingest: breaker(() => some(stores, ({ steps }) => steps > 0)),
    search: breaker(() => some(records, isSearched)),
  }
}

/** Stops the run if the model refuses its first calls, as for an empty account. */
export function withBreaker(model: Model, role: Role, { calls }: Journal, stop: Stop): Model {
  const breaker = createBreaker({
    stop,
    hasWorked: () => some(calls, (call) => call.role === role),
    counts: ({ kind }) => kind === 'permanent',
  })
  return { ...model, ask: (request) => breaker(() => model.ask(request)) }
}

function some<Entry>(ledger: Ledger<Entry>, test: (entry: Entry) => boolean): boolean {
  for (const entry of ledger.values()) if (test(entry)) return true
  return false
}
