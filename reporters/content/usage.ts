import { type ModelUsage, STAGES, type Stage } from '../../src/contract/record.ts'
import { isPartial, totalOf } from '../../src/contract/spend.ts'
import type { Latency, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import type { Table } from '../text/plain.ts'
import { counted, formatDuration, formatUsd, NO_VALUE } from '../text/plain.ts'

const UNSEEN = 'the backend bills where memtrial cannot see it'

export function latenciesOf(summary: Summary): [Stage, Latency][] {
  return STAGES.flatMap((stage) => {
    const latency = summary.latency[stage]
    return latency && latency.n > 0 ? [[stage, latency]] : []
  })
}

export function latencyTable(summary: Summary): Table {
  return {
    head: ['Stage', 'n', 'p50', 'p95', 'p99', 'Longest'],
    rows: latenciesOf(summary).map(([stage, { n, p50Ms, p95Ms, p99Ms, maxMs }]) => [
      stage === 'ingest' ? 'ingest (a history)' : stage,
      formatCount(n),
      ...[p50Ms, p95Ms, p99Ms, maxMs].map(formatDuration),
    ]),
  }
}

function usagesOf({ tokens }: Summary): [role: string, usage: ModelUsage][] {
  return Object.entries(tokens).filter(([, usage]) => usage?.calls > 0)
}

export function countCalls(summary: Summary, kind: 'calls' | 'cachedCalls' = 'calls'): number {
  return usagesOf(summary).reduce((sum, [, usage]) => sum + usage[kind], 0)
}

const USAGE_HEAD = ['Calls', 'Cached', 'Tokens in', 'Tokens out', 'Cost']

function usageCells(usage: ModelUsage): string[] {
  const count = (value: number | null): string => (value === null ? NO_VALUE : formatCount(value))
  return [
    ...[usage.calls, usage.cachedCalls, usage.inputTokens, usage.outputTokens].map(count),
    costCell({ usd: usage.costUsd, partial: isPartial(usage) }),
  ]
}

export function tokenTable(summary: Summary): Table {
  return {
    head: ['Model', ...USAGE_HEAD],
    rows: usagesOf(summary).map(([role, usage]) => [role, ...usageCells(usage)]),
  }
}

/** The backend's own calls. */
export function backendTable({ backend }: Summary): Table {
  return {
    head: ['Stage', "Backend's model", ...USAGE_HEAD],
    textColumns: 2,
    rows: (backend?.calls ?? []).map((call) => [call.stage, call.model, ...usageCells(call)]),
  }
}

export function ingestRateCell({ backend }: Summary): string {
  const isFloor = backend?.calls.some(({ stage }) => stage === 'mixed') ?? false
  return costCell({ usd: backend?.ingestUsdPerMillionTokens ?? null, partial: isFloor })
}

/** Sentences on the backend's calls: the hit rate, the price of ingestion, and the reasons for misses. */
export function describeBackend(summary: Summary): string[] {
  const { backend } = summary
  const total = totalOf(backend?.calls ?? [])
  if (!backend || !total) return []
  const share = Math.floor((100 * total.cachedCalls) / total.calls)
  const rate = ingestRateCell(summary)
  return [
    `${formatCount(total.cachedCalls)} of the backend's ${counted(total.calls, 'model call')} came from the cache (${share}%).` +
      (rate === NO_VALUE
        ? ''
        : ` Without it, ingestion costs ${rate.replace('≥', 'at least')} per million tokens of history.`),
    ...backend.misses.map(
      ({ field, line, earlier, now }) =>
        `Not replayed: line ${line} of ${field} was "${earlier}", and is now "${now}".`,
    ),
  ]
}

/** What imported answers cost is unknown, so their judging alone is only a floor. */
export function comparableCost({ cost, answerer }: Summary): Summary['cost'] {
  return answerer === 'imported' ? { ...cost, usd: cost.usd || null, partial: true } : cost
}

type Cost = Pick<Summary['cost'], 'usd' | 'partial'>

/** A floor of nothing is no figure. The first release stored one for cached and unpriced calls. */
function knownUsd({ usd, partial }: Cost): number | null {
  return partial ? usd || null : usd
}

export function costCell(cost: Cost): string {
  const usd = knownUsd(cost)
  return `${usd !== null && cost.partial ? '≥ ' : ''}${formatUsd(usd)}`
}

export function describeCost(summary: Summary): string {
  const { cost } = summary
  const calls = countCalls(summary)
  if (calls === 0) return cost.unseen ? `unknown, as ${UNSEEN}` : 'no model calls'
  const cached = countCalls(summary, 'cachedCalls')
  const usd = knownUsd(cost)
  const parts = [
    `${usd === null ? 'unknown' : cost.unseen ? costCell(cost) : formatUsd(usd)} for ${counted(calls, 'model call')}`,
    cached > 0 && `${formatCount(cached)} of them cached`,
    cost.savedUsd && `which saved ${formatUsd(cost.savedUsd)}`,
    usd !== null &&
      usagesOf(summary).some(([, usage]) => isPartial(usage)) &&
      'not counting calls without a price or a token count',
    cost.unseen && `and ${UNSEEN}`,
  ]
  return parts.filter(Boolean).join(', ')
}

export function describeIngested({ ingested }: Summary): string {
  const parts = [
    counted(ingested.scenarios, 'history', 'histories'),
    counted(ingested.sessions, 'session'),
    counted(ingested.turns, 'turn'),
    ingested.memories !== null && `stored as ${counted(ingested.memories, 'memory', 'memories')}`,
  ]
  return parts.filter(Boolean).join(', ')
}
