import type { Memory, Store } from '../../contract/adapter.ts'
import type { HistorySession, Scenario } from '../../contract/benchmark.ts'
import type { RunContext } from '../context.ts'
import type { Backend } from './backend.ts'
import type { HitReader } from './hits.ts'

/** One scenario while it is in flight. */
export interface Site {
  context: RunContext
  backend: Backend
  scenario: Scenario
  index: number
  history: HistorySession[]
  idPrefix: string
  readHits: HitReader
}

export interface ReadyStore {
  store: Store
  /** Everything in it, where the adapter can tell. */
  stored: Memory[] | null
}

/** Looks after one scenario's store. */
export interface StoreKeeper {
  /** The store with exactly the sessions that a step's questions may see. Steps only go forward. */
  through(stepIndex: number): Promise<ReadyStore>
  /** `isDone`: no later attempt at this run will search it. */
  release(isDone: boolean): Promise<void>
}
