import type { Memory, Turn } from '../../contract/adapter.ts'
import type { HistorySession } from '../../contract/benchmark.ts'

/** A session's position in the history, and a turn's in that session; `null` for all of it. */
export type Place = [session: number, turn: number | null]

export interface PlacedTurn {
  turn: Turn
  place: Place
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

export function indexHistory(sessions: HistorySession[]): History {
  const history: History = {
    turns: [],
    turnsById: new Map(),
    sessionsById: new Map(),
    characters: 0,
  }
  for (const [position, session] of sessions.entries()) {
    const turns = session.turns.map((turn, at): PlacedTurn => ({ turn, place: [position, at] }))
    history.sessionsById.set(session.id, { position, turns })
    for (const placed of turns) {
      history.turns.push(placed)
      history.turnsById.set(placed.turn.id, placed)
      history.characters += placed.turn.text.length
    }
  }
  return history
}

export function turnsWithIds(ids: string[] | undefined, history: History): PlacedTurn[] {
  return (ids ?? []).map((id) => history.turnsById.get(id)).filter((turn) => turn !== undefined)
}

export function sessionOf({ sessionId }: Memory, history: History): PlacedSession | undefined {
  return sessionId === undefined ? undefined : history.sessionsById.get(sessionId)
}

// A shorter turn, such as "Thanks a lot!", could be from anywhere.
const OPENING_LENGTH = 24
const WORD_START = /(?<![\p{L}\p{N}])\S/gu

export interface Quotes {
  /** The turns that the text repeats word for word. */
  turns: PlacedTurn[]
  /** The text without them. */
  rest: string
}

export function createQuoteFinder(turns: PlacedTurn[]): (text: string) => Quotes {
  const byOpening = new Map<string, PlacedTurn[]>()
  for (const placed of turns) {
    const opening = placed.turn.text.trim().slice(0, OPENING_LENGTH)
    if (opening.length < OPENING_LENGTH) continue
    const alike = byOpening.get(opening) ?? []
    alike.push(placed)
    byOpening.set(opening, alike)
  }

  return (text) => {
    const quoted: PlacedTurn[] = []
    let rest = ''
    let quoteEnd = 0
    for (const { index } of text.matchAll(WORD_START)) {
      if (index < quoteEnd) continue
      const found = byOpening
        .get(text.slice(index, index + OPENING_LENGTH))
        ?.filter(({ turn }) => text.startsWith(turn.text.trim(), index))
      if (!found?.length) continue
      const lengths = found.map(({ turn }) => turn.text.trim().length)
      const longest = lengths.reduce((a, b) => Math.max(a, b))
      quoted.push(...found.filter((_, at) => lengths[at] === longest))
      rest += `${text.slice(quoteEnd, index)} `
      quoteEnd = index + longest
    }
    return { turns: quoted, rest: rest + text.slice(quoteEnd) }
  }
}
