// Which hits have which of a question's evidence.

import type { Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord, RankedPiece } from '../../contract/record.ts'
import { renderContext } from '../../text/render.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { type History, type Piece, type PlacedTurn, sessionOf, turnsWithIds } from './history.ts'
import type { Locator, Source } from './sources.ts'

export interface Lookup {
  history: History
  locator: Locator
}

export function pieceOf(placed: PlacedTurn): Piece {
  return { place: placed.place, turns: [placed] }
}

/** The turns that a question names, or else its sessions. */
export function evidenceOf({ evidence }: Question, history: History): Piece[] {
  const turns = turnsWithIds([...new Set(evidence?.turnIds)], history)
  if (turns.length > 0) return turns.map(pieceOf)
  return [...new Set(evidence?.sessionIds)]
    .flatMap((id) => history.sessionsById.get(id) ?? [])
    .map((session) => ({ place: [session.position, null], turns: session.turns }))
}

export function cites(memory: Memory, { place, turns }: Piece, history: History): boolean {
  const position = place[0]
  if (place[1] !== null) return memory.turnIds?.includes(turns[0]?.turn.id ?? '') ?? false
  const cited = turnsWithIds(memory.turnIds, history)
  if (cited.length > 0) return cited.some(({ place }) => place[0] === position)
  return sessionOf(memory, history)?.position === position
}

/** Whether only its text can tell. */
export function mayComeFrom(memory: Memory, { place }: Piece, history: History): boolean {
  if (memory.turnIds?.some((id) => history.turnsById.has(id))) return false
  const session = sessionOf(memory, history)
  return !session || session.position === place[0]
}

/** Where a memory's text has the piece, whatever its ids say. */
export function sourceIn(memory: Memory, piece: Piece, locator: Locator): Source | undefined {
  return locator.sourcesOf(memory).find((source) => isOf(source, piece))
}

function isOf({ placed }: Source, { place }: Piece): boolean {
  return placed.place[0] === place[0] && (place[1] === null || placed.place[1] === place[1])
}

/** From 1. A hit counts by its ids, and by its text where those cannot tell. */
function rankOf(piece: Piece, hits: Memory[], { history, locator }: Lookup): number | undefined {
  const has = (hit: Memory): unknown =>
    cites(hit, piece, history) ||
    (mayComeFrom(hit, piece, history) && sourceIn(hit, piece, locator))
  return hits.findIndex(has) + 1 || undefined
}

/** What the retrieval scores and the curve of recall against context are made from. */
export function rankEvidence(
  question: Question,
  hits: Memory[],
  lookup: Lookup,
): Pick<CaseRecord, 'pieces' | 'evidenceHits'> {
  const { history, locator } = lookup
  const evidence = evidenceOf(question, history)
  if (evidence.length === 0) return {}
  const sourcesByHit = hits.map(locator.sourcesOf)
  const hasAny = (sources: Source[], pieces: Piece[]): boolean =>
    sources.some((source) => pieces.some((piece) => isOf(source, piece)))

  function ranked(piece: Piece): RankedPiece | [] {
    const [first] = piece.turns
    if (!first) return []
    const [session, turn] = piece.place
    const at = sourcesByHit.findIndex((sources) => hasAny(sources, [piece]))
    const hit = hits[at]
    const upToPiece = hit && [
      ...hits.slice(0, at),
      { ...hit, text: hit.text.slice(0, sourceIn(hit, piece, locator)?.end) },
    ]
    return {
      id: turn === null ? first.sessionId : first.turn.id,
      session: first.sessionId,
      role: turn === null ? undefined : first.turn.role,
      age: Math.floor(100 * (1 - (first.position + 1) / history.turns.length)) / 100,
      rank: rankOf(piece, hits, lookup),
      sessionRank: rankOf({ ...piece, place: [session, null] }, hits, lookup),
      textRank: hit && at + 1,
      tokens: upToPiece && estimateTokens(renderContext(upToPiece)),
    }
  }

  return {
    pieces: evidence.flatMap(ranked),
    evidenceHits: sourcesByHit
      .map((sources, at) => (hasAny(sources, evidence) ? at : -1))
      .filter((at) => at >= 0),
  }
}
