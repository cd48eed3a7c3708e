// What the run's thread and the proxy's thread tell each other.
import type { MessagePort } from 'node:worker_threads'
import type { Settings } from '../../config/schema.ts'
import type { ModelUsage } from '../../contract/record.ts'

export interface ThreadData {
  port: MessagePort
  /** Set to 1 once the thread has said whether it listens. */
  started: Int32Array
  address: { host: string; port: number }
  settings: Settings
  /** The budget's, which both threads share. */
  tally: BigInt64Array
  secrets: string[]
}

/** To the proxy: paths that start with `prefix` go to `origin`. */
export interface Route {
  prefix: string
  origin: string
}

export interface CallBegan {
  kind: 'began'
  id: number
  model: string
  /** The request as `outlineOf` gives it, or the inputs to embed. */
  request: { outline: string } | { inputs: string[] }
}

export interface CallEnded {
  kind: 'ended'
  id: number
  /** Left out if it cannot have cost anything. */
  usage?: ModelUsage
  /** Why the caller got no usable reply. */
  failure?: string
  /** The cache gave some or all of the reply, from this process or from an earlier one. */
  replayed?: 'repeat' | 'earlier'
}

/** From the proxy. Each is posted before the caller can see the reply that it is about. */
export type Notice =
  | CallBegan
  | CallEnded
  | { kind: 'abandoned'; id: number }
  | { kind: 'listening'; port: number }
  | { kind: 'broken'; reason: string }
  | { kind: 'spent'; usd: number }
  | { kind: 'stop'; reason: string }
  | { kind: 'log'; level: 'info' | 'once' | 'debug'; message: string }
