import type { Memory } from '../../contract/adapter.ts'
import type { HistorySession, Question } from '../../contract/benchmark.ts'
import type { EvidenceTrace } from '../../contract/record.ts'
import { cites, evidenceOf, type Lookup, mayComeFrom, pieceOf, sourceIn } from './evidence.ts'
import { emptyHistory, extendHistory, type Piece } from './history.ts'
import { sight } from './sightings.ts'
import { createLocator } from './sources.ts'
import { createWording, type Wording } from './wording.ts'

// Searching a whole history by its wording costs more than it tells beyond this length.
const MAX_CHARACTERS_TO_FIND_GOLD = 2_000_000

const UNTRACED: EvidenceTrace = { stored: null, retrieved: null, estimated: false }

/** What the steps of a scenario share, so that each indexes only its own sessions. */
export interface HistoryIndex extends Lookup {
  wording: Wording
}

export function createHistoryIndex(): HistoryIndex {
  const history = emptyHistory()
  return { history, wording: createWording(history.turns), locator: createLocator(history.turns) }
}

/** The index, once it has taken in those of the sessions that are new to it. */
export function indexThrough(index: HistoryIndex, sessions: HistorySession[]): HistoryIndex {
  if (index.history.sessionsById.size >= sessions.length) return index
  extendHistory(index.history, sessions)
  index.wording.catchUp()
  index.locator.catchUp()
  return index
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
    trace ??= prepare(stored, indexThrough(index, sessions))
    return trace(question, memories)
  }
}

function prepare(stored: Memory[] | null, index: HistoryIndex): Tracer {
  const { history, wording, locator } = index

  function follow(pieces: Piece[], memories: Memory[]): EvidenceTrace {
    let estimated = false
    const isMissingFrom = (list: Memory[]) => (piece: Piece) => {
      // From the end, as questions between sessions tend to be about the latest.
      if (list.findLast((memory) => cites(memory, piece, history))) return false
      const candidates = list.filter((memory) => mayComeFrom(memory, piece, history))
      estimated ||= candidates.length > 0
      return !candidates.some((memory) => sourceIn(memory, piece, locator))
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
    return stored ? trace : { ...trace, sightings: sight(pieces, memories, index) }
  }
}
