import type { SlimRecord } from '../../src/contract/record.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'

const MAX_QUERY = 200

/** An agent's searches, a line for each. Hits go by their numbers among the case's memories. */
export function describeQueries({ queries = [] }: Pick<SlimRecord, 'queries'>): string[] {
  return queries.map(
    ({ text, hits }, index) =>
      `Search ${index + 1}: "${shorten(oneLine(text), MAX_QUERY)}" found ${describeHits(hits)}`,
  )
}

/** In the order of their ranks, such as "memories 4-6, 2, 7". */
export function describeHits(positions: number[]): string {
  const runs: { first: number; last: number }[] = []
  for (const position of positions) {
    const run = runs.at(-1)
    if (run?.last === position) run.last++
    else runs.push({ first: position + 1, last: position + 1 })
  }
  const numbers = runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`))
  if (positions.length === 0) return 'nothing'
  return `${positions.length === 1 ? 'memory' : 'memories'} ${numbers.join(', ')}`
}
