import type { Memory } from '../../contract/adapter.ts'
import type { EvidenceTrace } from '../../contract/record.ts'
import type { Lookup } from './evidence.ts'
import { type Piece, type Place, type PlacedTurn, sessionOf, turnsWithIds } from './history.ts'

export type Sightings = NonNullable<EvidenceTrace['sightings']>

interface Origin {
  places: Place[]
  /** The roles whose turns the memory repeats word for word. */
  quotedRoles: string[]
}

/** Tells where a search's hits come from. */
export function sight(evidence: Piece[], memories: Memory[], lookup: Lookup): Sightings {
  const origins = memories.map((memory) => originOf(memory, lookup))
  const quotedRoles = new Set(origins.flatMap((origin) => origin.quotedRoles))
  // Some stores keep only the user's turns.
  const isQuoted = ({ turns }: Piece): boolean =>
    turns.some(({ turn }) => quotedRoles.has(turn.role))
  return {
    sessionCount: lookup.history.sessionsById.size,
    evidence: evidence.map(({ place }) => place),
    hits: [...new Set(origins.flatMap(({ places }) => places))],
    verbatim: evidence.every(isQuoted),
  }
}

function originOf(memory: Memory, { history, locator }: Lookup): Origin {
  const named = turnsWithIds(memory.turnIds, history)
  if (named.length > 0) return originIn(named, memory)
  const sources = locator.sourcesOf(memory).map(({ placed }) => placed)
  const session = sessionOf(memory, history)
  if (!session) return originIn(sources, memory)
  const inSession = sources.filter(({ place }) => place[0] === session.position)
  const origin = originIn(inSession, memory)
  return { ...origin, places: [[session.position, null], ...origin.places] }
}

function originIn(sources: PlacedTurn[], { text }: Memory): Origin {
  const quoted = sources.filter(({ turn }) => text.includes(turn.text))
  return {
    places: sources.map(({ place }) => place),
    quotedRoles: quoted.map(({ turn }) => turn.role),
  }
}
