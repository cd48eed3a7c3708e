import type { Memory, Turn } from '../../contract/adapter.ts'
import type { HistorySession } from '../../contract/benchmark.ts'

/** A session's position in the history, and a turn's in that session; `null` for all of it. */
export type Place = [session: number, turn: number | null]

export interface PlacedTurn {
  turn: Turn
  place: Place
  sessionId: string
  /** Among all the turns of the history. */
  position: number
}

/** One piece of a question's evidence: a turn, or a whole session. */
export interface Piece {
  place: Place
  turns: PlacedTurn[]
}

interface PlacedSession {
  position: number
  turns: PlacedTurn[]
}

export interface History {
  turns: PlacedTurn[]
  turnsById: Map<string, PlacedTurn>
  sessionsById: Map<string, PlacedSession>
  characters: number
}

export function emptyHistory(): History {
  return { turns: [], turnsById: new Map(), sessionsById: new Map(), characters: 0 }
}

/** Takes in those of the sessions that it does not have yet. */
export function extendHistory(history: History, sessions: HistorySession[]): void {
  for (const session of sessions.slice(history.sessionsById.size)) {
    const position = history.sessionsById.size
    const turns = session.turns.map(
      (turn, at): PlacedTurn => ({
        turn,
        place: [position, at],
        sessionId: session.id,
        position: history.turns.length + at,
      }),
    )
    history.sessionsById.set(session.id, { position, turns })
    for (const placed of turns) {
      history.turns.push(placed)
      history.turnsById.set(placed.turn.id, placed)
      history.characters += placed.turn.text.length
    }
  }
}

export function turnsWithIds(ids: string[] | undefined, history: History): PlacedTurn[] {
  return (ids ?? []).map((id) => history.turnsById.get(id)).filter((turn) => turn !== undefined)
}

export function sessionOf({ sessionId }: Memory, history: History): PlacedSession | undefined {
  return sessionId === undefined ? undefined : history.sessionsById.get(sessionId)
}
