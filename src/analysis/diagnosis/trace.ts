import type { Memory } from '../../contract/adapter.ts'
import type { HistorySession, Question } from '../../contract/benchmark.ts'
import type { EvidenceTrace } from '../../contract/record.ts'
import {
  emptyHistory,
  extendHistory,
  type History,
  type Piece,
  type PlacedTurn,
  sessionOf,
  turnsWithIds,
} from './history.ts'
import { createSighter } from './sightings.ts'
import { createWording, type Wording } from './wording.ts'

// Searching a whole history by its wording costs more than it tells beyond this length.
const MAX_CHARACTERS_TO_FIND_GOLD = 2_000_000

const UNTRACED: EvidenceTrace = { stored: null, retrieved: null, estimated: false }

/** What the steps of a scenario share, so that each indexes only its own sessions. */
export interface HistoryIndex {
  history: History
  wording: Wording
}

export function createHistoryIndex(): HistoryIndex {
  const history = emptyHistory()
  return { history, wording: createWording(history.turns) }
}

type Tracer = (question: Question, memories: Memory[]) => EvidenceTrace

/** Follows each question's evidence into the store and the hits. `stored` is `null` if unknown. */
export function createTracer(
  sessions: HistorySession[],
  stored: Memory[] | null,
  index = createHistoryIndex(),
): Tracer {
  let trace: Tracer | undefined
  return (question, memories) => {
    if (question.unanswerable || question.task === 'list') return UNTRACED
    trace ??= prepare(sessions, stored, index)
    return trace(question, memories)
  }
}

function prepare(
  sessions: HistorySession[],
  stored: Memory[] | null,
  { history, wording }: HistoryIndex,
): Tracer {
  extendHistory(history, sessions)
  wording.catchUp()
  const sight = createSighter(history, wording)

  function follow(pieces: Piece[], memories: Memory[]): EvidenceTrace {
    let estimated = false
    const isMissingFrom = (list: Memory[]) => (piece: Piece) => {
      // From the end, as questions between sessions tend to be about the latest.
      if (list.findLast((memory) => cites(memory, piece, history))) return false
      const candidates = list.filter((memory) => mayComeFrom(memory, piece, history))
      estimated ||= candidates.length > 0
      return !candidates.some((memory) =>
        piece.turns.some(({ turn }) => wording.comesFrom(memory, turn)),
      )
    }
    const shareWithout = (missing: Piece[]): number => 1 - missing.length / pieces.length

    const missed = pieces.filter(isMissingFrom(memories))
    const retrieved = shareWithout(missed)
    if (missed.length === 0) return { stored: 1, retrieved, estimated }
    const storedShare = stored && shareWithout(missed.filter(isMissingFrom(stored)))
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
    const sightings = stored ? undefined : sight(pieces, memories)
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

function cites(memory: Memory, { place: [position, at], turns }: Piece, history: History): boolean {
  if (at !== null) return turns.some(({ turn }) => memory.turnIds?.includes(turn.id))
  const cited = turnsWithIds(memory.turnIds, history)
  if (cited.length > 0) return cited.some(({ place }) => place[0] === position)
  return sessionOf(memory, history)?.position === position
}

/** Whether only its text can tell. */
function mayComeFrom(memory: Memory, { place: [position] }: Piece, history: History): boolean {
  if (memory.turnIds?.some((id) => history.turnsById.has(id))) return false
  const session = sessionOf(memory, history)
  return !session || session.position === position
}
