import { randomBytes } from 'node:crypto'
import type { Message } from '../benchmark/types.ts'
import { isAboutInput } from '../calls/failure.ts'
import { createLimiter } from '../calls/limiter.ts'
import { tokensOfLength } from '../text/tokens.ts'
import { type Count, createDoubts } from './cut-doubt.ts'
import type { Reply } from './reply.ts'
import { lengthOf, SMALLEST_PROMPT } from './request.ts'

// No server has a window that such a prompt could overflow.
const MIN_LENGTH = 800
// Any tokenizer makes between these numbers of tokens of a nonce.
const NONCE = { words: 16, leastTokens: 8, mostTokens: 90 }
// When no probe is possible: no tokenizer falls this far below the estimate.
const IMPLAUSIBLE_SHARE = 0.65

export interface Suspect {
  key: string
  messages: Message[]
  reply: Reply
  /** The server's reply, or the cache's: `unchecked` if the first release stored it. */
  source: 'fresh' | 'checked' | 'unchecked'
  /** Sends a prompt for its token count alone. */
  probe(messages: Message[]): Promise<number | undefined>
}

type Prompt = Count & Pick<Suspect, 'key' | 'source'>

/** Finds prompts that a server shortened without saying so. */
export interface CutCheck {
  isWhole(suspect: Suspect): Promise<boolean>
  /** Whether a reply that passed has since been given away by another with its count. */
  isExposed(key: string, reply: Reply): boolean
  readonly hasFound: boolean
}

/** `discard` gets the key of each reply that passed before its cut was found. */
export function createCutCheck(discard: (key: string) => void): CutCheck {
  const doubts = createDoubts()
  // One probe often settles the doubts of all who wait.
  const turns = createLimiter(1)
  /** For each count that was proven to be a cut, the shortest prompt that gave it. */
  const cuts = new Map<number, number>()
  /** The same for cached replies alone. Today's server may give these counts in good faith. */
  const formerCuts = new Map<number, number>()
  const passed = new Map<string, Prompt>()
  const exposedKeys = new Set<string>()
  const provenKeys = new Set<string>()
  let countsAreFake = false

  function isDoubtful(prompt: Prompt): boolean {
    const { tokens, source } = prompt
    if (countsAreFake) return false
    if (cuts.has(tokens)) return true
    if (source === 'checked') return false
    if (source === 'unchecked' && formerCuts.has(tokens)) return true
    return doubts.looksLikeWindow(prompt) || doubts.isLow(prompt, source !== 'fresh')
  }

  function isKnownCut({ length, tokens, source }: Prompt): boolean {
    const lists = source === 'unchecked' ? [cuts, formerCuts] : [cuts]
    return lists.some((list) => length >= (list.get(tokens) ?? Infinity))
  }

  const isPlausible = (prompt: Prompt): boolean =>
    !doubts.looksLikeWindow(prompt) &&
    prompt.tokens >= IMPLAUSIBLE_SHARE * tokensOfLength(prompt.length)

  function pass(prompt: Prompt): true {
    doubts.see(prompt)
    passed.set(prompt.key, prompt)
    exposedKeys.delete(prompt.key)
    return true
  }

  function acquit(prompt: Prompt, trueTokens = prompt.tokens): true {
    doubts.clear({ length: prompt.length, tokens: trueTokens })
    provenKeys.add(prompt.key)
    return pass(prompt)
  }

  function convict({ length, tokens }: Count, list: Map<number, number>): false {
    list.set(tokens, Math.min(length, list.get(tokens) ?? length))
    for (const [key, earlier] of passed) {
      const isAlike = earlier.tokens === tokens && (list === cuts || earlier.source === 'unchecked')
      if (!isAlike || provenKeys.has(key)) continue
      passed.delete(key)
      exposedKeys.add(key)
      discard(key)
    }
    return false
  }

  /** A nonce in front makes a whole prompt's count grow, and defeats any prefix cache. */
  async function examine(prompt: Prompt, { messages, probe }: Suspect): Promise<boolean> {
    if (isKnownCut(prompt)) return false
    if (!isDoubtful(prompt)) return pass(prompt)
    const isStored = prompt.source !== 'fresh'
    const countWith = (nonces: number): Promise<number | undefined> =>
      probe(withNonces(messages, nonces)).catch((error: unknown) => {
        // A server that refuses an overflow does not cut.
        if (isAboutInput(error)) return undefined
        throw error
      })

    const once = await countWith(1)
    if (!once) return isStored ? isPlausible(prompt) : acquit(prompt)
    const growth = once - prompt.tokens
    if (growth > NONCE.mostTokens) {
      // The first count left out a cached prefix, or was made under a smaller window.
      if (isStored) return convict(prompt, formerCuts)
      const twice = cuts.has(once) ? once : await countWith(2)
      const isFull = twice !== undefined && isSameCount(once, twice)
      return isFull ? convict({ length: prompt.length, tokens: once }, cuts) : acquit(prompt, once)
    }
    // Only if the nonce was dropped can a prefix cache still hide most of the prompt.
    const lostNonce = once < tokensOfLength(prompt.length) / 4
    if (!lostNonce && !isSameCount(once, prompt.tokens)) {
      // A lower count means that the nonce itself overflowed, or that the window has shrunk.
      return growth < 0 && isStored ? isPlausible(prompt) : acquit(prompt)
    }
    if (cuts.size === 0) {
      const short = await probe(withNonces(SMALLEST_PROMPT, 1))
      countsAreFake = short !== undefined && isSameCount(short, once)
    }
    return countsAreFake || convict(prompt, cuts)
  }

  async function isWhole(suspect: Suspect): Promise<boolean> {
    const { key, messages, reply, source } = suspect
    const prompt = {
      key,
      source,
      length: lengthOf(messages),
      tokens: reply.usage?.inputTokens ?? 0,
    }
    if (prompt.tokens === 0 || prompt.length < MIN_LENGTH) return true
    if (!isDoubtful(prompt)) return pass(prompt)
    const examining = turns.run(() => examine(prompt, suspect))
    return source === 'fresh' ? examining : examining.catch(() => isPlausible(prompt))
  }

  return {
    isWhole,
    isExposed: (key, { usage }) =>
      exposedKeys.has(key) || (cuts.has(usage?.inputTokens ?? 0) && !provenKeys.has(key)),
    get hasFound() {
      return cuts.size > 0 || exposedKeys.size > 0
    },
  }
}

function isSameCount(a: number, b: number): boolean {
  return Math.abs(a - b) < NONCE.leastTokens
}

function withNonces(messages: Message[], nonces: number): Message[] {
  const words = Array.from({ length: nonces * NONCE.words }, () => randomBytes(2).toString('hex'))
  return messages.map((message, place) =>
    place === 0 ? { ...message, content: `${words.join(' ')}\n${message.content}` } : message,
  )
}
