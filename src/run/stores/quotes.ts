import { type History, type PlacedTurn, turnsWithIds } from '../../analysis/diagnosis/history.ts'
import type { Turn } from '../../contract/adapter.ts'
import type { Clue, HistorySession, Question } from '../../contract/benchmark.ts'
import type { Quote } from '../../contract/record.ts'
import { shorten } from '../../support/terminal-text.ts'
import { terms } from '../../text/terms.ts'

const MAX_QUOTES = 20
const MAX_QUOTE_LENGTH = 1000
/** The share of a clue's terms that a turn needs, to be taken for its source. */
const MIN_OVERLAP = 0.4

type Placed = [session: HistorySession, turn: Turn]

/** What a question rests on, so that its record can show that without the history. */
export function quoteEvidence(
  question: Question,
  sessions: HistorySession[],
  history: History,
): Quote[] | undefined {
  const { turnIds = [], sessionIds = [] } = question.evidence ?? {}
  const clues =
    question.clues ?? sessionIds.map((id) => ({ sessionIds: [id], words: question.gold ?? '' }))
  const quotes =
    turnIds.length > 0
      ? turnsWithIds(turnIds.slice(0, MAX_QUOTES), history).map((turn) => quoteTurn(turn, sessions))
      : clues.slice(0, MAX_QUOTES).flatMap((clue) => followClue(clue, sessions) ?? [])
  return quotes.length > 0 ? quotes : undefined
}

function quoteTurn({ place, turn }: PlacedTurn, sessions: HistorySession[]): Quote {
  return quoteOf([sessions[place[0]] as HistorySession, turn])
}

function quoteOf([session, turn]: Placed): Quote {
  return {
    sessionId: session.id,
    time: session.time,
    turnId: turn.id,
    speaker: turn.speaker ?? turn.role,
    text: shorten(turn.text, MAX_QUOTE_LENGTH),
  }
}

function followClue(clue: Clue, sessions: HistorySession[]): Quote | undefined {
  const { sessionIds, annotation, words } = clue
  const named = sessions.filter(({ id }) => sessionIds.includes(id))
  const source = words ? closestTurn(words, named) : undefined
  if (source) return { ...quoteOf(source), annotation, estimated: true }
  const [only, another] = named
  return only && !another ? { sessionId: only.id, time: only.time, annotation } : undefined
}

const turnTerms = new WeakMap<Turn, Set<string>>()

/** Among the user's turns, since an assistant's reply tends to repeat them at length. */
function closestTurn(words: string, sessions: HistorySession[]): Placed | undefined {
  const wanted = [...new Set(terms(words))]
  let best: { placed: Placed; overlap: number } | undefined
  for (const session of sessions) {
    for (const turn of session.turns.filter(({ role }) => role === 'user')) {
      const present = turnTerms.get(turn) ?? new Set(terms(turn.text))
      turnTerms.set(turn, present)
      const overlap = wanted.filter((term) => present.has(term)).length / wanted.length
      if (overlap > (best?.overlap ?? 0)) best = { placed: [session, turn], overlap }
    }
  }
  return best && best.overlap >= MIN_OVERLAP ? best.placed : undefined
}
