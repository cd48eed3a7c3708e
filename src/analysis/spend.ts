import type { Manifest } from '../contract/manifest.ts'
import type { ModelUsage, SlimRecord, StoreRecord } from '../contract/record.ts'
import {
  BACKEND_STAGES,
  type BackendSpend,
  type BackendStage,
  isPartial,
  type SpendEntry,
  totalOf,
} from '../contract/spend.ts'
import type { Summary } from '../contract/summary.ts'
import { groupBy } from '../support/collections.ts'

const MAX_LISTED_MISSES = 3

/** What a run's models cost: those of its cases, its probes, and the backend's own. */
export function summarizeSpend(
  manifest: Manifest,
  records: SlimRecord[],
  stores: StoreRecord[],
  entries: SpendEntry[],
): Pick<Summary, 'tokens' | 'backend' | 'cost'> {
  const backend = backendSpendOf(entries)
  const hasSeen = (...stages: BackendStage[]): boolean =>
    backend?.calls.some(({ stage }) => stages.includes(stage)) ?? false
  const ofRole = (role: 'answer' | 'judge'): ModelUsage | undefined =>
    totalOf(records.flatMap((record) => record.usage[role] ?? []))
  const ofKind = (kind: 'backend' | 'probe'): ModelUsage | undefined =>
    totalOf(entries.flatMap((entry) => (entry.kind === kind ? entry.usage : [])))
  // What an adapter says of its own answers would count the same calls again.
  const isAnswerSeen = manifest.fingerprint.answerer === 'adapter' && hasSeen('answer')
  const tokens = {
    answer: isAnswerSeen ? undefined : ofRole('answer'),
    judge: ofRole('judge'),
    backend: ofKind('backend'),
    probes: ofKind('probe'),
  }
  const hasIngested = stores.some(({ sessions }) => sessions > 0)
  const isSeen = hasIngested ? hasSeen('ingest', 'mixed') : backend !== undefined
  const wasCalled = (manifest.reused?.stage ?? 'ingest') === 'ingest' && !manifest.imported
  const unseen = (manifest.adapter.traits.paidIngest === true && wasCalled && !isSeen) || undefined
  const total = totalOf(Object.values(tokens).flatMap((usage) => usage ?? []))
  const cost = total
    ? { usd: total.costUsd, savedUsd: total.savedUsd, partial: isPartial(total) }
    : { usd: 0, savedUsd: 0, partial: false }
  return { tokens, backend, cost: unseen ? { ...cost, partial: true, unseen } : cost }
}

/** What the calls would have cost with an empty cache. */
export function uncachedUsd(usage: ModelUsage | undefined): number | null {
  if (!usage) return 0
  return isPartial(usage) || usage.savedUsd === null ? null : (usage.costUsd ?? 0) + usage.savedUsd
}

function backendSpendOf(entries: SpendEntry[]): BackendSpend | undefined {
  const made = entries.filter((entry) => entry.kind === 'backend')
  if (made.length === 0) return undefined
  const calls = BACKEND_STAGES.flatMap((stage) => {
    const ofStage = made.filter((call) => call.stage === stage)
    return [...groupBy(ofStage, ({ model }) => model)]
      .sort(([a], [b]) => a.localeCompare(b, 'en'))
      .map(([model, same]) => ({
        model,
        stage,
        ...(totalOf(same.map(({ usage }) => usage)) as ModelUsage),
      }))
  })
  const historyTokens = entries.reduce(
    (sum, entry) => sum + (entry.kind === 'history' ? entry.tokens : 0),
    0,
  )
  const ingestUsd = uncachedUsd(totalOf(calls.filter(({ stage }) => stage === 'ingest')))
  const missed = entries.filter((entry) => entry.kind === 'miss')
  const misses = [...groupBy(missed, ({ field, line }) => `${field} ${line}`).values()]
    .flatMap((same) => same.slice(0, 1))
    .map(({ kind: _kind, ...miss }) => miss)
  return {
    calls,
    historyTokens,
    ingestUsdPerMillionTokens:
      ingestUsd === null || historyTokens === 0 ? null : (1e6 * ingestUsd) / historyTokens,
    misses: misses.slice(0, MAX_LISTED_MISSES),
  }
}
