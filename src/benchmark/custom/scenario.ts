import type { HistorySession, Question, Scenario, Step } from '../../contract/benchmark.ts'
import { refuseRepeats } from '../../data/shape.ts'
import { UserError } from '../../support/errors.ts'
import { suggest } from '../../support/parse-options.ts'
import { weightedLength } from '../../text/tokens.ts'
import { goldFields } from '../golds.ts'
import type { CheckedQuestion, CheckedScenario } from './format.ts'

const DEFAULT_CATEGORY = 'general'

/** A scenario without its history, small enough for an index. */
export type Outline = Omit<Scenario, 'id' | 'sessions'> & { id: string | undefined }

/** Turns without text are left out. Their sessions stay, since a question may name them. */
function numberedSessions({ sessions }: CheckedScenario): HistorySession[] {
  return sessions.map((session, index) => {
    const id = session.id ?? `s${index + 1}`
    const time = session.time ?? session.turns.find((turn) => turn.time)?.time
    const turns = session.turns.flatMap(({ role = 'user', speaker, text, ...turn }, position) =>
      text?.trim()
        ? [{ id: `${id}:${turn.id ?? position + 1}`, role, ...(speaker && { speaker }), text }]
        : [],
    )
    return { id, ...(time && { time }), turns }
  })
}

export function historyOf(scenario: CheckedScenario): HistorySession[] {
  return withText(numberedSessions(scenario))
}

/** `place` names the scenario in messages. */
export function outlineOf(scenario: CheckedScenario, place: string): Outline {
  const sessions = numberedSessions(scenario)
  const turns = sessions.flatMap((session) => session.turns)
  if (turns.length === 0)
    throw new UserError(`${place}: its sessions hold no text. Add some turns.`)
  const ids = scenario.questions.map((question, index) => question.id ?? `q${index + 1}`)
  refuseRepeats(
    sessions.map(({ id }) => id),
    `${place}: the session id`,
  )
  refuseRepeats(
    turns.map(({ id }) => id),
    `${place}: the turn id`,
  )
  refuseRepeats(ids, `${place}: the question id`)

  const findEvidence = createEvidenceFinder(sessions)
  const positions = new Map(sessions.map(({ id }, position) => [id, position]))
  const askedAfter: Question[][] = sessions.map(() => [])
  for (const [index, given] of scenario.questions.entries()) {
    const id = ids[index] as string
    const fail = (problem: string): never => {
      throw new UserError(`${place}, question ${id}: ${problem}`)
    }
    const last =
      given.after === undefined
        ? sessions.length - 1
        : (positions.get(given.after) ??
          fail(
            `"after" names the session "${given.after}". ${suggest(given.after, [...positions.keys()])}`,
          ))
    askedAfter[last]?.push(questionOf(id, given, findEvidence(given.evidence, last, fail)))
  }
  return {
    id: scenario.id,
    speakers: [...new Set(turns.map((turn) => turn.speaker ?? turn.role))],
    steps: stepsOf(sessions, askedAfter),
    characters: turns.reduce((sum, { text }) => sum + weightedLength(text), 0),
  }
}

function questionOf(id: string, given: CheckedQuestion, evidence: Question['evidence']): Question {
  const {
    question: text,
    gold,
    category = DEFAULT_CATEGORY,
    rubric,
    tags,
    time,
    unanswerable,
    data,
  } = given
  return {
    id,
    category,
    text,
    ...goldFields(gold),
    data,
    ...(rubric.length > 0 && { rubric }),
    ...(tags.length > 0 && { tags }),
    ...(time && { time }),
    ...(unanswerable && { unanswerable }),
    ...(evidence && { evidence }),
  }
}

function stepsOf(sessions: HistorySession[], askedAfter: Question[][]): Step[] {
  let start = 0
  return askedAfter.flatMap((questions, position) => {
    if (questions.length === 0) return []
    const sessionCount = withText(sessions.slice(start, position + 1)).length
    start = position + 1
    return [{ sessionCount, questions }]
  })
}

function withText(sessions: HistorySession[]): HistorySession[] {
  return sessions.filter((session) => session.turns.length > 0)
}

/** A whole session, or one of its turns. */
interface Piece {
  session: HistorySession
  position: number
  turnId?: string
}

type Fail = (problem: string) => never

/** Resolves the names in a question's `evidence`. `last` is the last session that it sees. */
function createEvidenceFinder(
  sessions: HistorySession[],
): (names: string[], last: number, fail: Fail) => Question['evidence'] {
  const byName = indexByName(sessions)

  function find(name: string, last: number, fail: Fail): Piece {
    const piece = byName.get(name)
    if (!piece)
      fail(
        `its evidence "${name}" is no session or turn with text. ${suggest(name, [...byName.keys()])}`,
      )
    if (piece === 'several')
      fail(`several sessions have a turn "${name}". Write it as "<session>:${name}".`)
    if (piece.position > last)
      fail(`its evidence "${name}" comes later than "after". Ask it later.`)
    return piece
  }

  return (names, last, fail) => {
    if (names.length === 0) return undefined
    const pieces = names.map((name) => find(name, last, fail))
    const sessionIds = [...new Set(pieces.map(({ session }) => session.id))]
    if (pieces.every(({ turnId }) => !turnId)) return { sessionIds }
    const turnIds = pieces.flatMap(
      ({ session, turnId }) => turnId ?? session.turns.map(({ id }) => id),
    )
    return { sessionIds, turnIds: [...new Set(turnIds)] }
  }
}

/** A session's id outranks a turn's. */
function indexByName(sessions: HistorySession[]): Map<string, Piece | 'several'> {
  const byName = new Map<string, Piece | 'several'>()
  for (const [position, session] of sessions.entries()) {
    for (const { id: turnId } of session.turns) {
      const shortName = turnId.slice(session.id.length + 1)
      byName.set(shortName, byName.has(shortName) ? 'several' : { session, position, turnId })
      byName.set(turnId, { session, position, turnId })
    }
  }
  for (const [position, session] of sessions.entries())
    byName.set(session.id, { session, position })
  return byName
}
