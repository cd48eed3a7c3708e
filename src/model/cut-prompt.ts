import { isAboutInput } from '../calls/failure.ts'
import { createLimiter } from '../calls/limiter.ts'
import type { Message } from '../contract/benchmark.ts'
import { tokensOfLength } from '../text/tokens.ts'
import { type Count, createDoubts, mixOf } from './cut-doubt.ts'
import { type Probe, probeForCut } from './cut-probe.ts'
import type { Reply } from './reply.ts'
import { lengthOf } from './request.ts'
import { LLAMA_CPP } from './weights.ts'

// No server has a window that such a prompt could overflow.
const MIN_LENGTH = 800
// When no probe is possible: no tokenizer falls this far below the estimate.
const IMPLAUSIBLE_SHARE = 0.65

export interface Suspect {
  key: string
  messages: Message[]
  reply: Reply
  /** The server's reply, or the cache's: `unchecked` if the first release stored it. */
  source: 'fresh' | 'checked' | 'unchecked'
  probe: Probe
}

interface Prompt extends Count, Pick<Suspect, 'key' | 'source'> {
  /** Its server may cut in a way that no count gives away. */
  needsProof: boolean
}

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
    if (prompt.needsProof && doubts.isUnproven(prompt)) return true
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
    doubts.clear({ ...prompt, tokens: trueTokens })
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

  async function examine(prompt: Prompt, { messages, probe }: Suspect): Promise<boolean> {
    if (isKnownCut(prompt)) return false
    if (!isDoubtful(prompt)) return pass(prompt)
    const isFresh = prompt.source === 'fresh'
    const tolerant: Probe = (sent) =>
      probe(sent).catch((error: unknown) => {
        // A server that refuses an overflow does not cut.
        if (isAboutInput(error)) return undefined
        throw error
      })
    const finding = await probeForCut(messages, prompt.tokens, tolerant, isFresh)
    switch (finding.kind) {
      case 'whole':
        return acquit(prompt, finding.tokens)
      case 'cut':
        return convict({ ...prompt, tokens: finding.tokens }, cuts)
      case 'recounted':
        return convict(prompt, formerCuts)
      case 'fake':
        countsAreFake = true
        return true
      case 'unknown':
        return isFresh ? acquit(prompt) : isPlausible(prompt)
    }
  }

  async function isWhole(suspect: Suspect): Promise<boolean> {
    const { key, messages, reply, source } = suspect
    const prompt = {
      key,
      source,
      length: lengthOf(messages),
      mix: mixOf(messages),
      tokens: reply.usage?.inputTokens ?? 0,
      needsProof: LLAMA_CPP.test(reply.systemFingerprint ?? ''),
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
