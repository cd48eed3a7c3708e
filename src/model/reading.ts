import type { Role } from '../config/endpoints.ts'
import type { JudgeRequest } from '../contract/benchmark.ts'
import { messageOf } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'
import { estimateTokens } from '../text/tokens.ts'
import {
  type ChatMessage,
  limitName,
  limitOf,
  REASONING_TOKENS,
  type Reply,
  type Tools,
} from './exchange.ts'

/** A judge's request, or one that may also offer tools. */
export interface ChatRequest<Value> extends Omit<JudgeRequest<Value>, 'messages' | 'read'> {
  messages: ChatMessage[]
  tools?: Tools
  read(text: string, reply: Reply): Value
}

/** What a reply says, or why it cannot be used. */
export type Reading<Value> = { valid: true; value: Value } | { valid: false; flaw: string }

/** A long answer that was cut is still scored. A cut verdict is not, nor what reasoning left over. */
export function readReply<Value>(
  reply: Reply,
  request: ChatRequest<Value>,
  role: Role,
): Reading<Value> {
  const flawed = (flaw: string): Reading<Value> => ({ valid: false, flaw })
  if (reply.finishReason === 'content_filter')
    return flawed('refused the request, or a content filter blocked it.')
  const choice = request.tools?.choice ?? 'none'
  const callsTool = choice !== 'none' && reply.toolCalls !== undefined
  if (isCut(reply) && (role === 'judge' || callsTool || isCutByReasoning(reply)))
    return flawed(`ran out of tokens. ${limitAdvice(reply, role)}`)
  const text = withoutReasoning(reply.text)
  if (choice === 'required' && !callsTool)
    return flawed(
      'did not call the tool that it must. Check that the model and its server support tool calls.',
    )
  if (text === '' && !callsTool)
    return flawed(
      reply.toolCalls ? 'called a tool where it had to answer.' : 'gave an empty reply.',
    )
  try {
    return { valid: true, value: request.read(text, reply) }
  } catch (error) {
    return flawed(`gave an unreadable reply (${messageOf(error)}): ${shorten(text, 200)}`)
  }
}

/** Gateways pass on other vendors' words for `length`. */
export function isCut({ finishReason }: Reply): boolean {
  return /^(?:length|model_length|max_(?:output_)?tokens)$/i.test(finishReason ?? '')
}

/** More of the limit went on reasoning than on the answer, whether the server says so or not. */
export function isCutByReasoning(reply: Reply): boolean {
  if (!isCut(reply)) return false
  const answerTokens = estimateTokens(withoutReasoning(reply.text))
  const knownTokens = estimateTokens(reply.text) - answerTokens + (reply.reasoningTokens ?? 0)
  // No tokenizer is this far from the estimate.
  const hasHiddenTokens = (reply.usage?.outputTokens ?? 0) > 8 * answerTokens + 100
  return knownTokens >= answerTokens || hasHiddenTokens
}

export function largerLimit(tokens: number): number {
  return Math.max(REASONING_TOKENS, 4 * tokens)
}

function limitAdvice({ sent }: Reply, role: Role): string {
  const limit = limitOf(sent)
  const params = JSON.stringify({ [limitName(sent)]: largerLimit(limit ?? 0) })
  const setting = `MEMTRIAL_${role.toUpperCase()}_PARAMS='${params}'`
  return limit
    ? `Raise the limit: ${setting}.`
    : `Raise the server's context size or its own output limit, or set one: ${setting}.`
}

/** How models mark their reasoning where the server does not take it out: opening and closing tag. */
const TAGS: [open: string, close: string][] = [
  ...[
    'think',
    'thinking',
    'thought',
    'thoughts',
    'reasoning',
    'scratchpad',
    'seed:think',
    'mm:think',
  ].map((name): [string, string] => [`<${name}>`, `</${name}>`]),
  // Gemma
  ['<|channel>', '<channel|>'],
  // gpt-oss
  ['<|channel|>analysis', '<|channel|>final<|message|>'],
  // Magistral
  ['[THINK]', '[/THINK]'],
  // Kimi
  ['◁think▷', '◁/think▷'],
  // MedGemma
  ['<unused94>', '<unused95>'],
  // Command A
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  // OpenThinker
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
]
/** What some of them put around the answer. */
const ANSWER_MARKS = /<\|(?:(?:START|END)_RESPONSE|(?:begin|end)_of_solution|return)\|>/g

const CLOSERS = new Map(TAGS.map(([open, close]) => [open.toLowerCase(), close.toLowerCase()]))
const ANY_TAG = new RegExp(
  `(${TAGS.flat()
    .map((tag) => tag.replace(/[|[\]]/g, '\\$&'))
    .join('|')})`,
  'i',
)

/** A reply without its reasoning, trimmed. It is empty if the model never got to an answer. */
export function withoutReasoning(reply: string): string {
  let answer = ''
  let block: { closer: string; text: string } | undefined
  // Splitting on a group puts the tags at the odd places.
  for (const [place, part] of reply.replace(ANSWER_MARKS, '').split(ANY_TAG).entries()) {
    const tag = place % 2 === 1 ? part.toLowerCase() : undefined
    const closer = tag && CLOSERS.get(tag)
    if (block && tag === block.closer) block = undefined
    else if (block) block.text += part
    else if (closer) block = { closer, text: part }
    // A closing tag alone: the chat template supplied the opening one.
    else if (tag) answer = ''
    else answer += part
  }
  // A tag that is never closed starts unfinished reasoning, unless a sentence only mentions it.
  const isMentioned = answer.slice(answer.lastIndexOf('\n') + 1).trim() !== ''
  return (block && isMentioned ? answer + block.text : answer).trim()
}
