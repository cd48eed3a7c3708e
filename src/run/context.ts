import type { Limiter } from '../calls/limiter.ts'
import type { Stop } from '../calls/stop.ts'
import type { Role } from '../config/endpoints.ts'
import type { Settings } from '../config/schema.ts'
import type { StoreRecord } from '../contract/record.ts'
import type { Model } from '../model/model.ts'
import type { Journal } from '../results/journal.ts'
import type { Log } from '../support/log.ts'
import type { EmptyGuard } from './cases/empty-guard.ts'
import type { BackendBreakers } from './cases/first-failures.ts'
import type { Setup } from './plan/setup.ts'

export interface BorrowedStores {
  folder: string
  byScenario: Map<string, StoreRecord>
}

/** What the scenarios and cases of one run share. */
export interface RunContext {
  setup: Setup
  settings: Settings
  folder: string
  journal: Journal
  models: Partial<Record<Role, Model>>
  /** Bounds the scenarios whose history and store are alive. */
  residency: Limiter
  /** Bounds the cases between search and record. */
  admission: Limiter
  emptyGuard: EmptyGuard
  breakers: BackendBreakers
  /** By scenario, what earlier attempts at this run left in the backend. */
  storesLeft: Map<string, StoreRecord[]>
  borrowed?: BorrowedStores
  stop: Stop
  log: Log
}
