import type { Memory } from '../../contract/adapter.ts'
import type { EvidenceTrace } from '../../contract/record.ts'
import {
  type History,
  type Piece,
  type Place,
  type PlacedTurn,
  sessionOf,
  turnsWithIds,
} from './history.ts'
import type { Wording } from './wording.ts'

// Searching a whole history for every hit's wording costs more than it tells beyond this length.
const MAX_CHARACTERS_TO_PLACE_HITS = 400_000

export type Sightings = NonNullable<EvidenceTrace['sightings']>

interface Origin {
  places: Place[]
  /** The roles whose turns the memory repeats word for word. */
  quotedRoles: string[]
}

/** Tells where a search's hits come from, or nothing where that would take too long. */
export function createSighter(
  history: History,
  wording: Wording,
): (evidence: Piece[], memories: Memory[]) => Sightings | undefined {
  const originsByText = new Map<string, Origin>()

  function originOf(memory: Memory): Origin | undefined {
    const named = turnsWithIds(memory.turnIds, history)
    if (named.length > 0) return originIn(named, memory)
    const session = sessionOf(memory, history)
    if (session) {
      const sources = wording.sourcesOf(memory, session.turns)
      const origin = originIn(
        sources.filter(({ place }) => place[0] === session.position),
        memory,
      )
      return { ...origin, places: [[session.position, null], ...origin.places] }
    }
    if (history.characters > MAX_CHARACTERS_TO_PLACE_HITS) return undefined
    const origin =
      originsByText.get(memory.text) ?? originIn(wording.sourcesOf(memory, history.turns), memory)
    originsByText.set(memory.text, origin)
    return origin
  }

  return (evidence, memories) => {
    const origins = memories.map(originOf)
    if (!origins.every((origin) => origin !== undefined)) return undefined
    const quotedRoles = new Set(origins.flatMap((origin) => origin.quotedRoles))
    // Some stores keep only the user's turns.
    const isQuoted = ({ turns }: Piece): boolean =>
      turns.some(({ turn }) => quotedRoles.has(turn.role))
    return {
      sessionCount: history.sessionsById.size,
      evidence: evidence.map(({ place }) => place),
      hits: [...new Set(origins.flatMap(({ places }) => places))],
      verbatim: evidence.every(isQuoted),
    }
  }
}

function originIn(sources: PlacedTurn[], { text }: Memory): Origin {
  const quoted = sources.filter(({ turn }) => text.includes(turn.text))
  return {
    places: sources.map(({ place }) => place),
    quotedRoles: quoted.map(({ turn }) => turn.role),
  }
}
