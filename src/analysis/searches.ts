import type { Manifest } from '../contract/manifest.ts'
import type { SlimRecord } from '../contract/record.ts'
import type { Searches } from '../contract/summary.ts'

type Search = Pick<SlimRecord, 'memoryCount' | 'hitsCut' | 'wholeStore' | 'leaks' | 'citationsCut'>

export function countSearches(records: SlimRecord[]): Searches {
  const searched = records.flatMap((record): Search[] => {
    const { timings, memoryCount, queries } = record
    if (queries) return queries.map((query) => ({ ...query, memoryCount: query.hits.length }))
    // Listing what a step added is no search, and has no time of its own.
    const isTimed = (timings.searchMs ?? timings.answerMs) !== undefined
    return memoryCount !== undefined && isTimed ? [record] : []
  })
  const total = (amountOf: (search: Search) => number | boolean | undefined): number =>
    searched.reduce((sum, search) => sum + Number(amountOf(search) ?? 0), 0)
  return {
    n: searched.length,
    empty: total(({ memoryCount }) => memoryCount === 0),
    cut: total(({ hitsCut }) => Boolean(hitsCut)),
    hitsCut: total(({ hitsCut }) => hitsCut),
    wholeStore: total(({ wholeStore }) => wholeStore),
    leaks: total(({ leaks }) => leaks),
    citationsCut: total(({ citationsCut }) => citationsCut),
  }
}

/** What a reader of the retrieval scores should know. */
export function searchNotes(searches: Searches, { fingerprint, adapter }: Manifest): string[] {
  const { n, empty, cut, hitsCut, wholeStore, leaks, citationsCut } = searches
  const share = (count: number): string =>
    `${count} of ${n} searches (${((100 * count) / n).toFixed(1)}%)`
  const notes = [
    leaks > 0 &&
      `Leak: ${leaks} hits came from another scenario's store, and were withheld. Check that the adapter keeps scopes apart.`,
    empty > 0 && !adapter.traits.reference && `${share(empty)} were empty.`,
    cut > 0 &&
      `${share(cut)} returned more than the top-k of ${fingerprint.topK}, and ${hitsCut} hits were cut.`,
    wholeStore > 0 && `${share(wholeStore)} returned the whole store, so they test no ranking.`,
    citationsCut > 0 &&
      `${citationsCut} citations of turns or sessions earned no recall, since the memory's text does not support them.`,
  ]
  return notes.filter((note) => typeof note === 'string')
}

export function agentNotes(records: SlimRecord[], { fingerprint }: Manifest): string[] {
  const counts = records.flatMap(({ queries }) => queries?.length ?? [])
  if (counts.length === 0) return []
  const mean = counts.reduce((sum, count) => sum + count) / counts.length
  const exhausted = counts.filter((count) => count === fingerprint.agentSteps).length
  return [
    `The agent made ${mean.toFixed(1)} searches for a question on average, and all that it may for ${exhausted} of ${counts.length}.`,
  ]
}
