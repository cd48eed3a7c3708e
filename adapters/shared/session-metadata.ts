import { z } from 'zod'
import type { Memory, Session } from '../../src/contract/adapter.ts'

export const sessionFields = z.object({
  session_id: z.string().optional(),
  session_time: z.string().optional(),
})

type SessionFields = z.output<typeof sessionFields>

/** A backend's own creation time is no use as a date: it may be the time of ingestion. */
export function metadataOf(session: Session): SessionFields {
  return { session_id: session.id, session_time: session.time }
}

export function originOf(metadata?: SessionFields | null): Pick<Memory, 'sessionId' | 'time'> {
  return { sessionId: metadata?.session_id, time: metadata?.session_time }
}
