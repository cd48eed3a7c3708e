import type { Clue, Question } from '../../src/contract/benchmark.ts'
import type { Point, User, UserSession } from './schema.ts'

export const UPDATING = 'updating'
export const EXTRACTION = 'extraction'

const UPDATE_TOP_K = 10

export type Task =
  | { kind: 'question'; keyPoints: string[] }
  | { kind: 'update'; point: Point }
  | { kind: 'extraction'; pointCount: number; readSession(): UserSession }

/** All that is kept of a session while its user is not in flight. */
export interface SessionOutline {
  time: string
  hasDialogue: boolean
  /** Its questions and its updates. */
  questions: Question<Task>[]
  /** How many points extraction is held against; `null` for a filler session. */
  pointCount: number | null
}

export function sessionId(position: number): string {
  return `s${position}`
}

export function isUpdate(point: Point): boolean {
  return point.replaces.length > 0
}

export function describePoint(point: Point): string {
  if (point.isInterference) return `False claim: ${point.text}`
  return `${isUpdate(point) ? 'Update' : 'Memory point'}: ${point.text}`
}

function clueOf(point: Point, id: string): Clue {
  // A false claim is the assistant's, so no turn of the user's is its source.
  const words = point.isInterference ? undefined : point.text
  return { sessionIds: [id], annotation: describePoint(point), words }
}

export function outlineSessions({ sessions }: User): SessionOutline[] {
  // Evidence quotes memory points. Where a point recurs, its latest session so far counts.
  const pointClues = new Map<string, Clue>()
  return sessions.map((session, position) => {
    const id = sessionId(position)
    for (const point of session.memory_points) pointClues.set(point.text, clueOf(point, id))
    const points = session.memory_points.filter((point) => !isUpdate(point))
    return {
      time: session.end_time,
      hasDialogue: session.dialogue.length > 0,
      questions: [...questionsOf(session, id, pointClues), ...updatesOf(session, id, pointClues)],
      pointCount: session.is_generated_qa_session ? null : points.length,
    }
  })
}

function questionsOf(
  session: UserSession,
  id: string,
  pointClues: Map<string, Clue>,
): Question<Task>[] {
  return session.questions.map((question, index) => {
    const keyPoints = (question.evidence ?? []).map((point) => point.memory_content)
    const clues = keyPoints.flatMap((text) => pointClues.get(text) ?? [])
    const sessionIds = [...new Set(clues.flatMap((clue) => clue.sessionIds))]
    return {
      id: `${id}-q${index + 1}`,
      category: question.question_type,
      tags: question.difficulty ? [question.difficulty] : [],
      text: question.question,
      time: session.end_time,
      gold: question.answer,
      ...(sessionIds.length > 0 && { evidence: { sessionIds }, clues }),
      ...(question.question_type === 'memory-boundary' && { unanswerable: true }),
      data: { kind: 'question', keyPoints },
    }
  })
}

function updatesOf(
  session: UserSession,
  id: string,
  pointClues: Map<string, Clue>,
): Question<Task>[] {
  return session.memory_points.filter(isUpdate).map((point, index) => ({
    id: `${id}-u${index + 1}`,
    category: UPDATING,
    text: point.text,
    time: session.end_time,
    gold: null,
    task: 'search',
    clues: [...point.replaces.flatMap((text) => pointClues.get(text) ?? []), clueOf(point, id)],
    topK: UPDATE_TOP_K,
    data: { kind: 'update', point },
  }))
}

export function extractionOf(
  position: number,
  pointCount: number,
  readSession: () => UserSession,
): Question<Task> {
  return {
    id: `${sessionId(position)}-memories`,
    category: EXTRACTION,
    text: `The memories made of session ${position}`,
    gold: null,
    task: 'list',
    clues: [{ sessionIds: [sessionId(position)] }],
    data: { kind: 'extraction', pointCount, readSession },
  }
}
