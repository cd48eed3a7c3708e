import { setTimeout as sleep } from 'node:timers/promises'
import { type SpendEntry, usageOfCall } from '../../contract/spend.ts'
import type { Gateway } from '../gateway.ts'
import { type Activities, createActivities } from './activities.ts'
import type { CallEnded, Notice } from './channel.ts'
import { createMissLog } from './misses.ts'
import { serveProxy } from './server.ts'

const LAST_CALLS = { waitMs: 5000, pollMs: 20 }

/** The gateway as a backend meets it: an endpoint on loopback, in front of its model providers. */
export interface BackendProxy extends Pick<Activities, 'during'> {
  /** Whether the adapter is known to call its models through it. */
  readonly isChosen: boolean
  /** Counts history that is handed to the backend, for the price of ingestion. */
  countHistory(tokens: number): void
  close(): Promise<void>
}

/** `subject` names the benchmark and the adapter. `record` gets each call, and the reasons for misses. */
export function startProxy(
  gateway: Gateway,
  subject: string[],
  record: (entry: SpendEntry) => void,
): BackendProxy {
  const { settings, stop, log, budget, cache } = gateway
  const activities = createActivities(stop, () => server.drain())
  const misses = createMissLog(cache, subject)
  const isReplaying = settings.gateway === 'on' && settings.cacheMode === 'use'

  function onEnded(notice: CallEnded): void {
    const { usage, failure, replayed } = notice
    const { model, stage, request } = activities.ended(notice)
    log.debug(
      `backend call to ${model} in ${stage}: ${failure ?? (replayed ? 'replayed' : 'paid')}`,
    )
    if (usage) record({ kind: 'backend', model, stage, usage })
    if (isReplaying && !failure && 'outline' in request) misses.note(request.outline, !replayed)
  }

  function onNotice(notice: Notice): void {
    if (notice.kind === 'began') activities.began(notice)
    else if (notice.kind === 'ended') onEnded(notice)
    else if (notice.kind === 'abandoned') activities.abandoned(notice.id)
    else if (notice.kind === 'spent') budget.spending?.addSpentUsd(notice.usd)
    else if (notice.kind === 'log') log[notice.level](notice.message)
    else if (notice.kind !== 'listening') stop.request(notice.reason)
  }

  const server = serveProxy(gateway, onNotice)
  return {
    during: activities.during,
    countHistory: (tokens) => record({ kind: 'history', tokens }),
    get isChosen() {
      return server.isChosen
    },
    async close() {
      // A server may still be at work in the background, and what it has sent is billed.
      const endMs = performance.now() + LAST_CALLS.waitMs
      server.drain()
      while (activities.unfinished().length > 0 && performance.now() < endMs)
        await sleep(LAST_CALLS.pollMs)
      await server.close()
      for (const id of activities.unfinished())
        onEnded({ kind: 'ended', id, usage: usageOfCall(null, null), failure: 'the run ended' })
      for (const miss of misses.explain()) record({ kind: 'miss', ...miss })
    },
  }
}
