import { randomBytes } from 'node:crypto'
import { tokensOfLength } from '../text/tokens.ts'
import type { ChatMessage } from './exchange.ts'
import { lengthOf, SMALLEST_PROMPT } from './exchange.ts'

// Any tokenizer makes between these numbers of tokens of a nonce.
const NONCE = { words: 16, leastTokens: 8, mostTokens: 90 }

/** Sends a prompt for the server's count alone. Nothing if it gives none, or refuses the length. */
export type Probe = (messages: ChatMessage[]) => Promise<number | undefined>

export type Finding =
  /** `tokens` is the prompt's true count, and for a cut one the count that the cut gives. */
  | { kind: 'whole' | 'cut'; tokens: number }
  /** Today's count is far higher: the first left out a cached prefix, or had a smaller window. */
  | { kind: 'recounted' }
  /** The server gives every prompt one count. */
  | { kind: 'fake' }
  | { kind: 'unknown' }

/**
 * Finds out whether the server read all of a prompt that it counted as `tokens`. `isFresh` says
 * that its window is still the same.
 */
export async function probeForCut(
  messages: ChatMessage[],
  tokens: number,
  probe: Probe,
  isFresh: boolean,
): Promise<Finding> {
  // A nonce in front makes a whole prompt's count grow, and defeats any prefix cache.
  const once = await probe(withNonces(messages, 1))
  if (!once) return { kind: 'unknown' }
  // Only if the nonce was dropped can a prefix cache still hide most of the prompt.
  const lostNonce = once < Math.min(tokens, tokensOfLength(lengthOf(messages)) / 4)
  if (lostNonce || isSameCount(once, tokens)) {
    const smallest = await probe(withNonces(SMALLEST_PROMPT, 1))
    return smallest && isSameCount(smallest, once) ? { kind: 'fake' } : { kind: 'cut', tokens }
  }

  const isRecounted = once - tokens > NONCE.mostTokens
  if (isRecounted && !isFresh) return { kind: 'recounted' }
  if (isRecounted) {
    const twice = await probe(withNonces(messages, 2))
    if (twice && isSameCount(once, twice)) return { kind: 'cut', tokens: once }
  }
  const counted = isRecounted ? once : tokens
  // Older llama.cpp drops blocks of half a window, so its count grows with the nonce all the same.
  const excess = (await countInHalves(messages, probe)) - counted
  return { kind: excess > 1.5 * NONCE.mostTokens + counted / 50 ? 'cut' : 'whole', tokens: counted }
}

/** The halves of a whole prompt add up to its count, give or take a nonce. Those of a cut one exceed it. */
async function countInHalves(messages: ChatMessage[], probe: Probe): Promise<number> {
  const half = (side: 0 | 1): ChatMessage[] =>
    messages.map(({ content, ...rest }) => {
      const characters = [...content]
      const middle = Math.ceil(characters.length / 2)
      return {
        ...rest,
        content: characters.slice(side * middle, (side + 1) * middle).join('') || '.',
      }
    })
  const first = (await probe(withNonces(half(0), 1))) ?? 0
  const second = (await probe(withNonces(half(1), 1))) ?? 0
  // The chat template is in both counts, and so are any tool calls.
  const hasCalls = messages.some(({ role }) => role === 'tool')
  const frame = hasCalls ? messages.map((each) => ({ ...each, content: '.' })) : SMALLEST_PROMPT
  return first + second - ((await probe(withNonces(frame, 1))) ?? 0)
}

function isSameCount(a: number, b: number): boolean {
  return Math.abs(a - b) < NONCE.leastTokens
}

function withNonces(messages: ChatMessage[], nonces: number): ChatMessage[] {
  const words = Array.from({ length: nonces * NONCE.words }, () => randomBytes(2).toString('hex'))
  return messages.map((message, place) =>
    place === 0 ? { ...message, content: `${words.join(' ')}\n${message.content}` } : message,
  )
}
