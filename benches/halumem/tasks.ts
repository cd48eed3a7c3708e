import type { Question } from '../../src/contract/benchmark.ts'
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

export function outlineSessions({ sessions }: User): SessionOutline[] {
  // Evidence quotes memory points. Where a point recurs, its latest session so far counts.
  const sessionOfPoint = new Map<string, string>()
  return sessions.map((session, position) => {
    const id = sessionId(position)
    for (const { text } of session.memory_points) sessionOfPoint.set(text, id)
    const points = session.memory_points.filter((point) => !isUpdate(point))
    return {
      time: session.end_time,
      hasDialogue: session.dialogue.length > 0,
      questions: [...questionsOf(session, id, sessionOfPoint), ...updatesOf(session, id)],
      pointCount: session.is_generated_qa_session ? null : points.length,
    }
  })
}

function questionsOf(
  session: UserSession,
  id: string,
  sessionOfPoint: Map<string, string>,
): Question<Task>[] {
  return session.questions.map((question, index) => {
    const keyPoints = (question.evidence ?? []).map((point) => point.memory_content)
    const sessionIds = [...new Set(keyPoints.flatMap((text) => sessionOfPoint.get(text) ?? []))]
    return {
      id: `${id}-q${index + 1}`,
      category: question.question_type,
      tags: question.difficulty ? [question.difficulty] : [],
      text: question.question,
      time: session.end_time,
      gold: question.answer,
      ...(sessionIds.length > 0 && { evidence: { sessionIds } }),
      ...(question.question_type === 'memory-boundary' && { unanswerable: true }),
      data: { kind: 'question', keyPoints },
    }
  })
}

function updatesOf(session: UserSession, id: string): Question<Task>[] {
  return session.memory_points.filter(isUpdate).map((point, index) => ({
    id: `${id}-u${index + 1}`,
    category: UPDATING,
    text: point.text,
    time: session.end_time,
    gold: null,
    task: 'search',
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
    data: { kind: 'extraction', pointCount, readSession },
  }
}
