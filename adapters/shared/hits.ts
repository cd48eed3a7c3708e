import { dateInWords, type Memory, parseLocalDate } from '../../src/kit.ts'

/** Merges rankings whose scores cannot be compared: every first, then every second, and so on. */
export function interleave<Item>(rankings: Item[][], limit: number): Item[] {
  return rankings
    .flatMap((ranking) => ranking.map((item, rank) => ({ item, rank })))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, limit)
    .map(({ item }) => item)
}

/**
 * Vendors' own benchmarks show the passages behind their facts. Each passage follows the first hit
 * that cites it, so it takes no place in top-k and its tokens count once.
 */
export function withPassages(label: string, hits: (Memory & { passages: string[] })[]): Memory[] {
  const shown = new Set<string>()
  return hits.map(({ passages, ...memory }) => {
    const unseen = [...new Set(passages)].filter((passage) => passage && !shown.has(passage))
    for (const passage of unseen) shown.add(passage)
    const lines = unseen.map((passage) => `${label}: ${passage}`)
    return { ...memory, text: [memory.text, ...lines].join('\n') }
  })
}

/** When the thing happened, as opposed to a memory's `time`, which is when it was said. */
export function withEventDates(text: string, dates: string[], separator: string): string {
  const days = dates.map((date) => {
    const time = parseLocalDate(date)
    return time ? dateInWords(time) : date
  })
  return days.length > 0 ? `${text} (event date: ${[...new Set(days)].join(separator)})` : text
}
