import type { CaseRecord, SlimRecord } from '../../contract/record.ts'
import { causeOf } from './cause.ts'
import type { Place } from './history.ts'
import type { Sightings } from './sightings.ts'

// A session's absence from the hits counts only after this many different searches, which
// together returned five times as many sessions as the history has, ...
const MIN_SEARCHES = 10
const MIN_SIGHTINGS_PER_SESSION = 5
// ... and only if search tends to find the evidence in the sessions that do come back.
const MIN_RECALL_WHERE_STORED = 0.25

/** What all searches of one scenario returned. */
interface Survey {
  /** Keys of the turns and sessions that came back. */
  seen: Set<string>
  /** One entry per distinct list of hits. */
  searches: Map<string, { sessionCount: number; sessionsHit: number }>
  pieces: { session: number; retrieved: boolean }[]
  hasHits: boolean
  /** Some hits could not be placed, so they may have come from any session. */
  hasGaps: boolean
}

export interface Refiner {
  see(record: CaseRecord): void
  /** Call it once every record has been seen. */
  refine(record: SlimRecord): SlimRecord
}

/** Lets a scenario's hits stand in for the list of its store, where the adapter has none. */
export function createRefiner(): Refiner {
  const surveys = new Map<string, Survey>()

  function see({ scenario, trace, memories, memoryCount }: CaseRecord): void {
    const survey = surveys.get(scenario) ?? emptySurvey()
    surveys.set(scenario, survey)
    const hasHits = (memoryCount ?? memories?.length ?? 0) > 0
    survey.hasHits ||= hasHits
    if (trace?.sightings) addSearch(survey, trace.sightings)
    else survey.hasGaps ||= hasHits && typeof trace?.retrieved === 'number'
  }

  function refine(record: SlimRecord): SlimRecord {
    const { trace } = record
    const survey = surveys.get(record.scenario)
    if (!survey || !trace?.sightings || trace.retrieved === null || trace.stored === 1)
      return record
    const unseen = trace.sightings.evidence.filter((place) => !survey.seen.has(keyOf(place)))
    const stored = storedShare(survey, trace.sightings, unseen)
    const estimated = trace.estimated || (stored !== null && unseen.length > 0)
    const refined = { ...record, trace: { ...trace, stored, estimated } }
    const cause = causeOf(refined)
    return cause ? { ...refined, cause } : refined
  }

  return { see, refine }
}

function emptySurvey(): Survey {
  return { seen: new Set(), searches: new Map(), pieces: [], hasHits: false, hasGaps: false }
}

function keyOf([session, turn]: Place): string {
  return turn === null ? `${session}` : `${session}:${turn}`
}

function addSearch(survey: Survey, { sessionCount, evidence, hits }: Sightings): void {
  const turns = hits.map(keyOf)
  const sessions = new Set(hits.map(([session]) => keyOf([session, null])))
  const returned = new Set([...turns, ...sessions])
  for (const key of returned) survey.seen.add(key)
  survey.searches.set(turns.join(), { sessionCount, sessionsHit: sessions.size })
  for (const place of evidence) {
    survey.pieces.push({ session: place[0], retrieved: returned.has(keyOf(place)) })
  }
}

function cameBack(survey: Survey, session: number): boolean {
  return survey.seen.has(keyOf([session, null]))
}

/** `unseen` is the evidence that no search returned. */
function storedShare(
  survey: Survey,
  { evidence, verbatim }: Sightings,
  unseen: Place[],
): number | null {
  if (unseen.length === 0) return 1
  const lost = unseen.filter(([session]) => seemsLost(survey, session))
  if (lost.length > 0) return 1 - lost.length / evidence.length
  // A store of whole turns tends to hold all of a session, while one of facts picks from it.
  return verbatim && unseen.every(([session]) => cameBack(survey, session)) ? 1 : null
}

function seemsLost(survey: Survey, session: number): boolean {
  if (cameBack(survey, session) || survey.hasGaps) return false
  if (!survey.hasHits) return survey.pieces.length >= MIN_SEARCHES

  // Searches made before the session was added could not have found it.
  const searches = [...survey.searches.values()].filter((search) => search.sessionCount > session)
  const sightingsPerSession = searches.reduce(
    (sum, search) => sum + search.sessionsHit / search.sessionCount,
    0,
  )
  if (searches.length < MIN_SEARCHES || sightingsPerSession < MIN_SIGHTINGS_PER_SESSION)
    return false

  const findable = survey.pieces.filter((piece) => cameBack(survey, piece.session))
  const found = findable.filter((piece) => piece.retrieved)
  return found.length > 0 && found.length >= MIN_RECALL_WHERE_STORED * findable.length
}
