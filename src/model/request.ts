import type { Endpoint } from '../config/endpoints.ts'
import type { Message } from '../contract/benchmark.ts'
import { sha256 } from '../support/hash.ts'
import { weightedLength } from '../text/tokens.ts'

/** The output limit of a call that is made for its metadata. Some servers refuse a lower one. */
export const PROBE_TOKENS = 16

export const SMALLEST_PROMPT: Message[] = [{ role: 'user', content: 'Say OK.' }]

/** A request's fields other than the model and the messages. */
export type Fields = Record<string, unknown>

export interface Body {
  messages: Message[]
  fields: Fields
}

/** In English characters, of which about four make a token. */
export function lengthOf(messages: Message[]): number {
  return messages.reduce((sum, { content }) => sum + weightedLength(content), 0)
}

export function limitName(fields: Fields): string {
  return 'max_completion_tokens' in fields ? 'max_completion_tokens' : 'max_tokens'
}

export function limitOf(fields: Fields): number | undefined {
  return Number(fields[limitName(fields)]) || undefined
}

export function withLimit(fields: Fields, tokens: number): Fields {
  return { ...fields, [limitName(fields)]: tokens }
}

/** Caches and run folders are filed under these keys, so they must never change. */
export function keyOf({ baseUrl, model }: Endpoint, { messages, fields }: Body, salt = 0): string {
  // Lengths keep the messages apart, and cost less than escaping them.
  const outline = messages.map(({ role, content }) => [role, content.length])
  const head = JSON.stringify([baseUrl, model, fields, salt, outline])
  return sha256(head + messages.map(({ content }) => content).join(''))
}
