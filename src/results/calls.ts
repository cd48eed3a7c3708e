import { join } from 'node:path'
import type { Role } from '../config/endpoints.ts'
import type { ChatMessage, Exchange } from '../model/exchange.ts'
import { renderContext } from '../text/render.ts'
import { FILES, readEntries, readMemories, readRecords } from './run-folder.ts'

interface StoredMessage extends ChatMessage {
  /** Where the rendered memories were cut out, since the record already holds them. */
  memoriesAt?: number
}

/** A line of calls.jsonl: one reply, paid or cached, and the prompt that got it. */
export interface CallRecord extends Exchange {
  case: string
  role: Role
  messages: StoredMessage[]
}

export function withoutContext(messages: ChatMessage[], context: string): StoredMessage[] {
  if (context === '') return messages
  return messages.map(({ role, content }) => {
    const memoriesAt = content.indexOf(context)
    if (memoriesAt < 0) return { role, content }
    return {
      role,
      content: content.slice(0, memoriesAt) + content.slice(memoriesAt + context.length),
      memoriesAt,
    }
  })
}

export function withContext(messages: StoredMessage[], context: string): ChatMessage[] {
  return messages.map(({ content, memoriesAt, ...rest }) => ({
    ...rest,
    content:
      memoriesAt === undefined
        ? content
        : content.slice(0, memoriesAt) + context + content.slice(memoriesAt),
  }))
}

export interface Prompt {
  role: Role
  messages: ChatMessage[]
  reply: string
}

/** The exact prompts of one case of a run that has ended, with their replies. */
export function readPrompts(folder: string, caseId: string): Prompt[] {
  let context = ''
  for (const record of readRecords(folder)) {
    if (record.id === caseId) context = renderContext(readMemories(folder, record) ?? [])
  }
  const prompts: Prompt[] = []
  for (const call of readEntries<CallRecord>(join(folder, FILES.calls))) {
    if (call.case !== caseId) continue
    prompts.push({
      role: call.role,
      messages: withContext(call.messages, context),
      reply: call.reply.text,
    })
  }
  return prompts
}
