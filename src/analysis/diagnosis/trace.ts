import type { Memory } from '../../contract/adapter.ts'
import type { HistorySession, Question } from '../../contract/benchmark.ts'
import type { EvidenceTrace } from '../../contract/record.ts'
import {
  type History,
  indexHistory,
  type Piece,
  type PlacedTurn,
  sessionOf,
  turnsWithIds,
} from './history.ts'
import { createSighter } from './sightings.ts'
import { createWording } from './wording.ts'

// Searching a whole history by its wording costs more than it tells beyond this length.
const MAX_CHARACTERS_TO_FIND_GOLD = 2_000_000

const UNTRACED: EvidenceTrace = { stored: null, retrieved: null, estimated: false }

/** What a list of memories holds by its ids, and the memories that only their text can place. */
interface Holdings {
  turns: Set<PlacedTurn>
  sessions: Set<number>
  withoutTurnIds: Memory[]
}

type Tracer = (question: Question, memories: Memory[]) => EvidenceTrace

/** Follows each question's evidence into the store and the hits. `stored` is `null` if unknown. */
export function createTracer(sessions: HistorySession[], stored: Memory[] | null): Tracer {
  let trace: Tracer | undefined
  return (question, memories) => {
    if (question.unanswerable || question.task === 'list') return UNTRACED
    trace ??= prepare(sessions, stored)
    return trace(question, memories)
  }
}

function prepare(sessions: HistorySession[], stored: Memory[] | null): Tracer {
  const history = indexHistory(sessions)
  const wording = createWording(history.turns)
  const store = stored && holdingsOf(stored, history)
  const sight = createSighter(history, wording)

  function follow(pieces: Piece[], memories: Memory[]): EvidenceTrace {
    let estimated = false
    const isMissingFrom = (holdings: Holdings) => (piece: Piece) => {
      if (holdsById(holdings, piece)) return false
      const candidates = holdings.withoutTurnIds.filter((memory) => mayHold(memory, piece, history))
      estimated ||= candidates.length > 0
      return !candidates.some((memory) =>
        piece.turns.some(({ turn }) => wording.comesFrom(memory, turn)),
      )
    }
    const shareWithout = (missing: Piece[]): number => 1 - missing.length / pieces.length

    const missed = pieces.filter(isMissingFrom(holdingsOf(memories, history)))
    const retrieved = shareWithout(missed)
    if (missed.length === 0) return { stored: 1, retrieved, estimated }
    const storedShare = store && shareWithout(missed.filter(isMissingFrom(store)))
    return { stored: storedShare, retrieved, estimated }
  }

  function followGold(question: Question, memories: Memory[]): [EvidenceTrace, Piece[]] {
    if (memories.some((memory) => wording.statesGold(memory, question))) {
      return [{ stored: 1, retrieved: 1, estimated: true }, []]
    }
    if (history.characters > MAX_CHARACTERS_TO_FIND_GOLD) return [UNTRACED, []]
    const likely = wording.likelyEvidence(history.turns, question)
    if (!likely) return [UNTRACED, []]
    const pieces = [pieceOf(likely)]
    return [{ ...follow(pieces, memories), estimated: true }, pieces]
  }

  return (question, memories) => {
    const named = evidenceOf(question, history)
    const [trace, pieces] =
      named.length > 0 ? [follow(named, memories), named] : followGold(question, memories)
    const sightings = store ? undefined : sight(pieces, memories)
    return sightings ? { ...trace, sightings } : trace
  }
}

function pieceOf(placed: PlacedTurn): Piece {
  return { place: placed.place, turns: [placed] }
}

function evidenceOf({ evidence }: Question, history: History): Piece[] {
  const turns = turnsWithIds(evidence?.turnIds, history)
  if (turns.length > 0) return turns.map(pieceOf)
  return (evidence?.sessionIds ?? [])
    .flatMap((id) => history.sessionsById.get(id) ?? [])
    .map((session) => ({ place: [session.position, null], turns: session.turns }))
}

function holdingsOf(memories: Memory[], history: History): Holdings {
  const holdings: Holdings = { turns: new Set(), sessions: new Set(), withoutTurnIds: [] }
  for (const memory of memories) {
    const turns = turnsWithIds(memory.turnIds, history)
    for (const placed of turns) {
      holdings.turns.add(placed)
      holdings.sessions.add(placed.place[0])
    }
    if (turns.length > 0) continue
    holdings.withoutTurnIds.push(memory)
    const session = sessionOf(memory, history)
    if (session) holdings.sessions.add(session.position)
  }
  return holdings
}

function holdsById(holdings: Holdings, { place: [session, turn], turns }: Piece): boolean {
  if (turn === null) return holdings.sessions.has(session)
  return turns.some((placed) => holdings.turns.has(placed))
}

function mayHold(memory: Memory, { place: [position] }: Piece, history: History): boolean {
  const session = sessionOf(memory, history)
  return !session || session.position === position
}
