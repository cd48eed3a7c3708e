import type { HistorySession, Question } from '../../contract/benchmark.ts'
import { suggest } from '../../support/parse-options.ts'

/** A whole session, or one of its turns. */
interface Piece {
  session: HistorySession
  position: number
  turnId?: string
}

type Fail = (problem: string) => never

/** Resolves the names in a question's `evidence`. `last` is the last session that it sees. */
export function createEvidenceFinder(
  sessions: HistorySession[],
): (names: string[], last: number, fail: Fail) => Question['evidence'] {
  const byName = indexByName(sessions)

  function find(name: string, last: number, fail: Fail): Piece {
    const piece = byName.get(name)
    if (!piece)
      fail(
        `its evidence "${name}" is no session or turn with text. ${suggest(name, [...byName.keys()])}`,
      )
    if (piece === 'several')
      fail(`several sessions have a turn "${name}". Write it as "<session>:${name}".`)
    if (piece.position > last)
      fail(`its evidence "${name}" comes later than "after". Ask it later.`)
    return piece
  }

  return (names, last, fail) => {
    if (names.length === 0) return undefined
    const pieces = names.map((name) => find(name, last, fail))
    const sessionIds = [...new Set(pieces.map(({ session }) => session.id))]
    if (pieces.every(({ turnId }) => !turnId)) return { sessionIds }
    const turnIds = pieces.flatMap(
      ({ session, turnId }) => turnId ?? session.turns.map(({ id }) => id),
    )
    return { sessionIds, turnIds: [...new Set(turnIds)] }
  }
}

/** A session's id outranks a turn's. */
function indexByName(sessions: HistorySession[]): Map<string, Piece | 'several'> {
  const byName = new Map<string, Piece | 'several'>()
  for (const [position, session] of sessions.entries()) {
    for (const { id: turnId } of session.turns) {
      const shortName = turnId.slice(session.id.length + 1)
      byName.set(shortName, byName.has(shortName) ? 'several' : { session, position, turnId })
      byName.set(turnId, { session, position, turnId })
    }
  }
  for (const [position, session] of sessions.entries())
    byName.set(session.id, { session, position })
  return byName
}
