import type { HistorySession } from '../../src/contract/benchmark.ts'
import { weightedLength } from '../../src/text/tokens.ts'

/** A scenario's `characters`. */
export function countCharacters(sessions: HistorySession[]): number {
  return sessions
    .flatMap(({ turns }) => turns)
    .reduce((sum, turn) => sum + weightedLength(turn.text), 0)
}
