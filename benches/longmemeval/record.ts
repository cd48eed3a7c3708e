import { z } from 'zod'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import {
  booleanField,
  dateField,
  filledField,
  nameField,
  optionalField,
  roleField,
  textField,
} from '../../src/data/fields.ts'

export const QUESTION_TYPES = [
  'single-session-user',
  'single-session-assistant',
  'single-session-preference',
  'multi-session',
  'temporal-reasoning',
  'knowledge-update',
] as const
export type QuestionType = (typeof QUESTION_TYPES)[number]

const turnSchema = z.object({
  role: roleField,
  content: textField,
  has_answer: optionalField(booleanField).transform(Boolean),
})

/** One question with its own history. */
export const recordSchema = z
  .object({
    question_id: filledField,
    question_type: nameField.pipe(z.enum(QUESTION_TYPES)),
    question: filledField,
    answer: filledField,
    question_date: dateField,
    haystack_session_ids: z.array(filledField),
    haystack_dates: z.array(dateField),
    haystack_sessions: z.array(z.array(turnSchema)),
    answer_session_ids: z.array(filledField),
  })
  .refine(
    ({ haystack_session_ids: ids, haystack_dates: dates, haystack_sessions: sessions }) =>
      ids.length === sessions.length && dates.length === sessions.length,
    'haystack_session_ids, haystack_dates and haystack_sessions must be equally long',
  )
export type QuestionRecord = z.output<typeof recordSchema>

export interface History {
  /** In date order, without those that hold no text. */
  sessions: HistorySession[]
  evidenceTurnIds: string[]
}

export function historyOf(record: QuestionRecord): History {
  const ids = distinctIds(record.haystack_session_ids)
  const evidenceTurnIds: string[] = []
  const sessions = record.haystack_sessions.map((turns, index) => ({
    id: ids[index] as string,
    time: record.haystack_dates[index] as string,
    turns: turns.flatMap(({ role, content, has_answer }, position) => {
      if (content.trim() === '') return []
      const id = `${ids[index]}:${position + 1}:${role}`
      if (has_answer) evidenceTurnIds.push(id)
      return [{ id, role, text: content }]
    }),
  }))
  return {
    sessions: sessions
      .filter((session) => session.turns.length > 0)
      .sort((a, b) => Date.parse(a.time) - Date.parse(b.time)),
    evidenceTurnIds,
  }
}

// A turn's id holds its session and role, so that scoring retrieval needs no history in memory.

export function sessionOfTurn(turnId: string): string {
  return turnId.replace(/:\d+:\w+$/, '')
}

export function isUserTurn(turnId: string): boolean {
  return turnId.endsWith(':user')
}

/** A filler session can appear twice in one history, on different dates. */
function distinctIds(ids: string[]): string[] {
  const seen = new Set<string>()
  return ids.map((id, index) => {
    const distinct = seen.has(id) ? `${id}#${index + 1}` : id
    seen.add(distinct)
    return distinct
  })
}
