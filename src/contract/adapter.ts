import type { CallError } from '../support/errors.ts'

export type Awaitable<T> = T | Promise<T>

/** The last argument of every adapter method. */
export interface Call {
  /** Aborted at the call's deadline. */
  signal: AbortSignal
  /** How often the shared HTTP client may repeat a request that is safe to repeat. */
  retries?: number
  /** Sends one request at the backend's pace, and again after each refusal that `mayResend` allows. */
  throttle?<T>(request: () => Promise<T>, mayResend?: (refusal: CallError) => boolean): Promise<T>
}

export interface Traits {
  /** The most hits that one search can return. Reports say when it was below top-k. */
  maxTopK?: number
  /** How a session's date reaches the backend. */
  dates?: 'native' | 'text' | 'none'
  /** Searchable when `add` returns, on the backend's own signal, or once a count stops changing. */
  readiness?: 'immediate' | 'signal' | 'stable'
  /** The most calls that the backend should get at once. */
  concurrency?: number
  /** Stores outlive the process: `open` with the same scope finds the same data. */
  persistent?: boolean
  /** Ingestion is billed. Unless its model calls go through the gateway, the run's cost is partial. */
  paidIngest?: boolean
  /** Built-in reference points only: exempt from top-k. `evidence` also gets the evidence ids. */
  reference?: 'context' | 'evidence'
}

export interface Adapter {
  name: string
  version?: string
  traits?: Traits
  /** Files and folders of code that it runs without importing them, such as in a child process. */
  sources?: string[]
  open(scope: Scope, call: Call): Awaitable<Store>
  close?(call: Call): Awaitable<void>
}

export interface Scope {
  /** Matches `^[a-z][a-z0-9-]{0,39}$` and is never reused. */
  id: string
  /** The scenario's position in the data set, from 0. */
  index: number
  speakers: string[]
  /** JSON values saved with the run at once, for ids that a server assigns. */
  state: ScopeState
  /** Set when stores are kept: a path in the run folder where an in-process store can save itself. */
  keepIn?: string
}

export interface ScopeState {
  get<T = unknown>(key: string): T | undefined
  set(key: string, value: unknown): void
}

/** One isolated memory. */
export interface Store {
  add(session: Session, call: Call): Awaitable<void>
  /** Called once per step, after its sessions: index, consolidate, build a profile. */
  flush?(call: Call): Awaitable<void>
  /** Polled after `flush` until true, with a deadline. Throw if a background job failed. */
  ready?(call: Call): Awaitable<boolean>
  /** Best first. */
  search(query: Query, call: Call): Awaitable<Memory[]>
  list?(call: Call): Awaitable<Memory[]>
  /** Used in place of search and the answer model when the answerer is `adapter`. */
  answer?(query: Query, call: Call): Awaitable<AdapterAnswer>
  clear?(call: Call): Awaitable<void>
  /** The last call, whether or not the store was cleared: let go of files, connections and processes. */
  close?(call: Call): Awaitable<void>
}

export interface Session {
  id: string
  /** ISO 8601, in UTC. */
  time?: string
  /** The same instant with the speaker's offset, where the data gives one. It tells their day. */
  localTime?: string
  turns: Turn[]
}

export interface Turn {
  id: string
  role: 'user' | 'assistant' | 'system'
  speaker?: string
  /** The store is one speaker's, so send `role` as it is: only their own turns are `user`. */
  fixedRole?: boolean
  text: string
}

export interface Query {
  text: string
  topK: number
  /** When the question is asked, if the benchmark says. In UTC. */
  time?: string
  /** As a session's `localTime`. */
  localTime?: string
  /** Only for the reference point whose trait is `reference: 'evidence'`. */
  evidenceTurnIds?: string[]
}

export interface Memory {
  text: string
  id?: string
  time?: string
  validUntil?: string
  score?: number
  /** The turns it came from. Without them, evidence recall is unknown. */
  turnIds?: string[]
  sessionId?: string
  /** Set by memtrial where each speaker has a store: whose store gave it. */
  storeOf?: string
}

export interface Usage {
  inputTokens?: number
  outputTokens?: number
}

export interface AdapterAnswer {
  text: string
  memories?: Memory[]
  usage?: Usage
}
