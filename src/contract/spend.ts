import type { ModelUsage } from './record.ts'

/** `mixed`: stages overlapped, and the call could be of either. `other`: none was in flight. */
export const BACKEND_STAGES = ['ingest', 'search', 'answer', 'mixed', 'other'] as const
export type BackendStage = (typeof BACKEND_STAGES)[number]

/** Where a prompt that was not replayed first differs from the nearest one of an earlier run. */
export interface Miss {
  /** Such as `messages[1].content`. */
  field: string
  line: number
  earlier: string
  now: string
}

/** A line of spend.jsonl. */
export type SpendEntry =
  | { kind: 'backend'; model: string; stage: BackendStage; usage: ModelUsage }
  /** A call that checks the answer model or the judge, and belongs to no case. */
  | { kind: 'probe'; usage: ModelUsage }
  /** History that was handed to the backend. */
  | { kind: 'history'; tokens: number }
  | ({ kind: 'miss' } & Miss)

/** What the backend itself spent on models, as the gateway saw it. */
export interface BackendSpend {
  calls: (ModelUsage & { model: string; stage: BackendStage })[]
  historyTokens: number
  /** With an empty cache. It leaves out `mixed` calls. */
  ingestUsdPerMillionTokens: number | null
  /** The earliest, since later ones mostly follow from them. */
  misses: Miss[]
}

/** `costUsd` is what the call cost, or would have cost without the cache. */
export function usageOfCall(
  tokens: { inputTokens: number; outputTokens: number } | null,
  costUsd: number | null,
  isCached = false,
): ModelUsage {
  return {
    calls: 1,
    cachedCalls: Number(isCached),
    inputTokens: tokens?.inputTokens ?? null,
    outputTokens: tokens?.outputTokens ?? null,
    costUsd: isCached ? 0 : costUsd,
    savedUsd: isCached ? costUsd : 0,
  }
}

/** A sum of what is known; unknown only if nothing is. */
export function addKnown(a: number | null, b: number | null): number | null {
  return a === null && b === null ? null : (a ?? 0) + (b ?? 0)
}

/** The same for dollars, where a cached call's 0 must not pass for the cost of an unpriced one. */
function addUsd(a: number | null, b: number | null): number | null {
  return a === null || b === null ? a || b || null : a + b
}

/** Whether some call's cost is missing from the sum. */
export function isPartial({ costUsd, partial }: ModelUsage): boolean {
  return partial === true || costUsd === null
}

export function addUsage(total: ModelUsage | undefined, more: ModelUsage): ModelUsage {
  if (!total) return more
  return {
    calls: total.calls + more.calls,
    cachedCalls: total.cachedCalls + more.cachedCalls,
    inputTokens: addKnown(total.inputTokens, more.inputTokens),
    outputTokens: addKnown(total.outputTokens, more.outputTokens),
    costUsd: addUsd(total.costUsd, more.costUsd),
    savedUsd: addUsd(total.savedUsd, more.savedUsd),
    partial: isPartial(total) || isPartial(more) || undefined,
    servedModel: more.servedModel ?? total.servedModel,
  }
}

export function totalOf(usages: readonly ModelUsage[]): ModelUsage | undefined {
  return usages.reduce<ModelUsage | undefined>(addUsage, undefined)
}
