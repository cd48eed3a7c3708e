import { z } from 'zod'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import {
  dateField,
  integerField,
  optionalField,
  roleField,
  textField,
} from '../../src/data/fields.ts'

const messageSchema = z.object({
  id: integerField,
  role: roleField,
  content: textField,
  time_anchor: optionalField(dateField),
})

/** A batch is a session. */
export interface Batch {
  time: string | undefined
  messages: z.output<typeof messageSchema>[]
}

const flatBatchSchema = z.array(messageSchema).transform((messages) => [batchOf(messages)])

const batchSchema = z
  .object({ time_anchor: optionalField(dateField), turns: z.array(z.array(messageSchema)) })
  .transform((batch) => [batchOf(batch.turns.flat(), batch.time_anchor)])

const plansSchema = z
  .record(z.string().regex(/^plan-\d+$/), z.array(batchSchema).nullable())
  .transform((plans) =>
    Object.entries(plans)
      .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap(([, batches]) => batches?.flat() ?? []),
  )

/**
 * One element of a chat: a batch of turns (repository), a list of messages (Parquet) or plans of
 * batches (10M). The shape picks the schema, since a union's error would not name the bad field.
 */
export const chatPartSchema = z.unknown().transform((part, context): Batch[] => {
  const result = schemaOf(part).safeParse(part, { reportInput: true })
  if (result.success) return result.data
  context.issues.push(...(result.error.issues as z.core.$ZodRawIssue[]))
  return z.NEVER
})

function schemaOf(part: unknown): z.ZodType<Batch[]> {
  if (Array.isArray(part)) return flatBatchSchema
  return Object.keys(part ?? {}).some((key) => key.startsWith('plan-')) ? plansSchema : batchSchema
}

// Upstream leaves the batch's own date empty and puts it on the first message.
function batchOf(messages: Batch['messages'], time?: string): Batch {
  return { time: messages.find((message) => message.time_anchor)?.time_anchor ?? time, messages }
}

export function turnId(sessionId: string, messageId: number): string {
  return `${sessionId}:${messageId}`
}

export function sessionId(position: number): string {
  return `s${position + 1}`
}

export function sessionsOf(batches: Batch[]): HistorySession[] {
  return batches.map(({ time, messages }, position) => ({
    id: sessionId(position),
    time,
    turns: messages.map(({ id, role, content }) => ({
      id: turnId(sessionId(position), id),
      role,
      text: content,
    })),
  }))
}
