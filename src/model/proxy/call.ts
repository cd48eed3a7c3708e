import type { IncomingHttpHeaders, ServerResponse } from 'node:http'
import type { z } from 'zod'
import type { ModelUsage } from '../../contract/record.ts'
import { addUsage, usageOfCall } from '../../contract/spend.ts'
import { type CallError, isCallError } from '../../support/errors.ts'
import { sha256 } from '../../support/hash.ts'
import { failureOf, parseJson, quote } from '../completion.ts'
import type { Bill } from '../exchange.ts'
import type { Gateway } from '../gateway.ts'
import type { Billed, Size } from '../meter.ts'
import type { CallBegan, CallEnded, Notice } from './channel.ts'
import type { Mask } from './outline.ts'
import { type Received, send } from './wire.ts'

// Part of every key, so that a new form of entry never meets an old one.
const CACHE_FORMAT = 'backend-1'
const ENDPOINT = /\/(?:chat\/completions|responses|embeddings|v1\/messages)\/?$/

export type Json = Record<string, unknown>

/** A request on its way to a provider. */
export interface Relayed {
  url: URL
  method: string
  headers: IncomingHttpHeaders
  bytes: Buffer
  response: ServerResponse
}

/** What the calls of one run share. */
export interface Shared {
  gateway: Gateway
  mask: Mask
  isReplaying: boolean
  /** The keys that this process has stored. */
  written: Set<string>
  post(notice: Notice): void
}

/** One call of a backend to a model: its place in the cache, its bill, and the run's notices. */
export interface BackendCall extends Relayed, Pick<Shared, 'gateway' | 'mask' | 'isReplaying'> {
  body: Json
  begin(request: CallBegan['request']): void
  keyOf(text: string): string
  find<Entry>(key: string, schema: z.ZodType<Entry>): Entry | undefined
  keep(key: string, entry: object): void
  /** Makes the call within the budget. Gives nothing if the provider's error has been passed on. */
  pay<Result extends Billed>(
    size: Size,
    attempt: () => Promise<Result>,
  ): Promise<Result | undefined>
  /** `replayed` names the cache's entries, if they and not the provider gave this part of the reply. */
  book(bill: Bill, replayed?: string[]): void
  end(outcome?: Pick<CallEnded, 'failure'>): void
}

let lastId = 0

export function createCall(shared: Shared, relayed: Relayed, body: Json): BackendCall {
  const { gateway, mask, isReplaying, written, post } = shared
  const { url, headers, response } = relayed
  const id = ++lastId
  // Azure names the model in the path.
  const model = String(body.model ?? /\/deployments\/([^/]+)/.exec(url.pathname)?.[1] ?? 'unknown')
  const meter = gateway.meterFor({
    model,
    baseUrl: url.origin + url.pathname.replace(ENDPOINT, ''),
  })
  const where = [url.href, headers['anthropic-version'], headers['anthropic-beta']]
  // Each later repeat has replies of its own.
  const { repeat = 1 } = gateway.settings
  if (repeat > 1) where.push(`repeat ${repeat}`)
  let usage: ModelUsage | undefined
  let replayed: CallEnded['replayed']
  let hasEnded = false

  function book(bill: Bill, keys?: string[]): void {
    const sum = addUsage(usage, usageOfCall(bill.usage, meter.costOf(bill), keys !== undefined))
    // The parts of a batch are one call, which is cached only if all of them are.
    usage = { ...sum, calls: 1, cachedCalls: Number(sum.cachedCalls === sum.calls) }
    if (keys) replayed = keys.every((key) => written.has(key)) ? 'repeat' : 'earlier'
  }

  const end: BackendCall['end'] = (outcome) => {
    if (!hasEnded) post({ kind: 'ended', id, usage, replayed, ...outcome })
    hasEnded = true
  }

  const pay: BackendCall['pay'] = (size, attempt) =>
    meter.pay(size, attempt, book).catch((error: unknown) => {
      if (!isCallError(error) || !(error.cause instanceof Refusal)) throw error
      // The caller follows a redirect by itself.
      const { received } = error.cause
      end({ failure: Math.floor(received.status / 100) === 3 ? undefined : error.message })
      send(response, received)
      return undefined
    })

  return {
    ...relayed,
    gateway,
    mask,
    isReplaying,
    body,
    book,
    end,
    pay,
    begin(request) {
      post({ kind: 'began', id, model, request })
      response.once(
        'close',
        () => hasEnded || response.headersSent || post({ kind: 'abandoned', id }),
      )
    },
    keyOf: (text) => sha256(JSON.stringify([CACHE_FORMAT, ...where]) + text),
    find: (key, schema) =>
      gateway.cache.mode === 'use' || written.has(key) ? gateway.cache.get(key, schema) : undefined,
    keep(key, entry) {
      written.add(key)
      gateway.cache.set(key, entry)
    },
  }
}

class Refusal extends Error {
  readonly received: Received

  constructor(received: Received) {
    super()
    this.received = received
  }
}

/** Thrown within `pay`, it reaches the caller as it came. */
export function refusal(received: Received, reason = received.text): CallError {
  const { status, text } = received
  // A reply that began well and broke off may have been billed, like one that never came.
  const options = { status: status === 200 ? undefined : status, cause: new Refusal(received) }
  return failureOf(parseJson(text), 'transient', `${status} ${quote(reason)}`, options)
}
