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

export function emptyHistory(): History {
  return { turns: [], turnsById: new Map(), sessionsById: new Map(), characters: 0 }
}

/** Takes in those of the sessions that it does not have yet. */
export function extendHistory(history: History, sessions: HistorySession[]): void {
  for (const session of sessions.slice(history.sessionsById.size)) {
    const position = history.sessionsById.size
    const turns = session.turns.map((turn, at): PlacedTurn => ({ turn, place: [position, at] }))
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

// A shorter turn, such as "Thanks a lot!", could be from anywhere.
const OPENING_LENGTH = 24
const WORD_START = /(?<![\p{L}\p{N}])\S/gu

export interface Quotes {
  /** The turns that the text repeats word for word. */
  turns: PlacedTurn[]
  /** The text without them. */
  rest: string
}

/** `turns` may grow. */
export function createQuoteFinder(turns: PlacedTurn[]): (text: string) => Quotes {
  const byOpening = new Map<string, PlacedTurn[]>()
  let indexed = 0

  function catchUp(): void {
    for (const placed of turns.slice(indexed)) {
      const opening = placed.turn.text.trim().slice(0, OPENING_LENGTH)
      if (opening.length < OPENING_LENGTH) continue
      const alike = byOpening.get(opening) ?? []
      alike.push(placed)
      byOpening.set(opening, alike)
    }
    indexed = turns.length
  }

  return (text) => {
    catchUp()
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
