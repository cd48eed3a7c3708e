import { z } from 'zod'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import { roleField, textField } from '../../src/data/fields.ts'
import { readItems } from '../../src/data/items.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Options } from './options.ts'

const historySchema = z.object({
  chat_history: z.array(z.object({ role: roleField, content: textField.nullish() })),
})

export interface History {
  hash: string
  sessions: HistorySession[]
  emptyMessages: number
}

export async function readHistory(path: string, options: Options): Promise<History> {
  const { hash, items } = await readItems(path, historySchema)
  if (items.length > 1) {
    throw new UserError(
      `${path} holds ${items.length} histories. Give each persona a file of its own.`,
    )
  }
  const turns = items
    .flatMap((item) => item.chat_history)
    .map(({ role, content }, index) => ({ id: `m${index}`, role, text: content ?? '' }))
  const sessions: HistorySession[] = []
  // As in OmniMemEval, the cuts are made before any message is dropped.
  for (let start = 0; start < turns.length; start += options.sessionMessages) {
    const kept = turns
      .slice(start, start + options.sessionMessages)
      .filter(
        ({ role, text }) => text.trim() && (role !== 'system' || options.systemMessage === 'keep'),
      )
    if (kept.length > 0) sessions.push({ id: `s${sessions.length + 1}`, turns: kept })
  }
  return { hash, sessions, emptyMessages: turns.filter(({ text }) => !text.trim()).length }
}
