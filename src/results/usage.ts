import type { ModelUsage, SlimRecord } from '../contract/record.ts'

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

/** The cases whose answer or verdict a refresh of only some of the cases has replaced. */
export function countReplaced(records: readonly SlimRecord[]): number {
  return records.filter(({ flags }) => flags?.some((flag) => flag.endsWith('-replaced'))).length
}
