import { isAboutInput } from '../calls/failure.ts'
import { createLimiter } from '../calls/limiter.ts'
import { tokensOfLength } from '../text/tokens.ts'
import { type Probe, probeForCut } from './cut-probe.ts'
import type { ChatMessage, Reply } from './exchange.ts'
import { lengthOf } from './exchange.ts'
import { LLAMA_CPP } from './served-model.ts'

// No server has a window that such a prompt could overflow.
const MIN_LENGTH = 800
// When no probe is possible: no tokenizer falls this far below the estimate.
const IMPLAUSIBLE_SHARE = 0.65
// A count this far below what the prompt's length predicts may be a cut, or a thrifty tokenizer.
const LOW_SHARE = 0.9
const WINDOW_STEPS = [512, 1000]
// A server keeps a few tokens of its window for itself.
const WINDOW_SLACK = 5

export interface Suspect {
  key: string
  messages: ChatMessage[]
  reply: Reply
  /** The server's reply, or the cache's: `unchecked` if the first release stored it. */
  source: 'fresh' | 'checked' | 'unchecked'
  /** Sends a prompt for the server's count alone. */
  probe(messages: ChatMessage[]): Promise<Reply>
}

interface Prompt extends Pick<Suspect, 'key' | 'source'> {
  length: number
  /** As the server counted them. */
  tokens: number
  /** Of the prompts with a like mix of scripts. Tokenizers differ threefold on the others. */
  experience: Experience
  /** Its server may cut in a way that no count gives away. */
  needsProof: boolean
}

/** What is known of the prompts of one kind: sums over all, and the limits of those proven whole. */
interface Experience {
  tokens: number
  estimated: number
  provenLength: number
  provenRate?: number
}

/** Finds prompts that a server shortened without saying so. */
export interface CutCheck {
  isWhole(suspect: Suspect): Promise<boolean>
  /** Whether a reply that passed has since been given away by another with its count. */
  isExposed(key: string, reply: Reply): boolean
}

/** `onCut` hears of each proof, with the keys of the replies that passed before it. */
export function createCutCheck(onCut: (exposed: string[]) => void): CutCheck {
  // One probe often settles the doubts of all who wait.
  const turns = createLimiter(1)
  /** For each count that was proven to be a cut, the shortest prompt that gave it. */
  const cuts = new Map<number, number>()
  /** The same for cached replies alone. Today's server may give these counts in good faith. */
  const formerCuts = new Map<number, number>()
  const passed = new Map<string, Prompt>()
  const exposedKeys = new Set<string>()
  const provenKeys = new Set<string>()
  const lengthsByCount = new Map<number, number>()
  const clearedCounts = new Set<number>()
  const experiences = new Map<number, Experience>()
  let mostTokens = 0
  let countsAreFake = false

  function experienceOf(messages: ChatMessage[]): Experience {
    const text = messages.map(({ content }) => content).join('')
    const mix = Math.round((4 * Buffer.byteLength(text)) / text.length)
    if (!experiences.has(mix)) experiences.set(mix, { tokens: 0, estimated: 0, provenLength: 0 })
    return experiences.get(mix) as Experience
  }

  function looksLikeWindow({ length, tokens }: Prompt): boolean {
    if (clearedCounts.has(tokens) || tokens < 128) return false
    // No window is smaller than a prompt that the server has read, though some keep only half.
    const isHighest = tokens >= mostTokens
    const gap = Math.abs(length - (lengthsByCount.get(tokens) ?? length))
    if (gap > (isHighest ? 8 : length / 4)) return true
    return isHighest && WINDOW_STEPS.some((step) => (tokens + WINDOW_SLACK) % step <= WINDOW_SLACK)
  }

  function isLow({ length, tokens, source, experience }: Prompt): boolean {
    const { provenLength, provenRate = 1 } = experience
    // For a stored reply, what the server can read today proves nothing.
    if (source === 'fresh' && length <= provenLength) return false
    const usualRate = source === 'fresh' ? experience.tokens / Math.max(1, experience.estimated) : 0
    return tokens < LOW_SHARE * Math.max(provenRate, usualRate) * tokensOfLength(length)
  }

  /** Whether a count is worth a probe. A doubt is never a verdict, so it may err towards yes. */
  function isDoubtful(prompt: Prompt): boolean {
    const { tokens, source } = prompt
    if (countsAreFake) return false
    if (cuts.has(tokens)) return true
    if (source === 'checked') return false
    if (source === 'unchecked' && formerCuts.has(tokens)) return true
    if (prompt.needsProof && prompt.length > 1.25 * prompt.experience.provenLength) return true
    return looksLikeWindow(prompt) || isLow(prompt)
  }

  function isKnownCut({ length, tokens, source }: Prompt): boolean {
    const lists = source === 'unchecked' ? [cuts, formerCuts] : [cuts]
    return lists.some((list) => length >= (list.get(tokens) ?? Infinity))
  }

  const isPlausible = (prompt: Prompt): boolean =>
    !looksLikeWindow(prompt) && prompt.tokens >= IMPLAUSIBLE_SHARE * tokensOfLength(prompt.length)

  function pass(prompt: Prompt): true {
    const { length, tokens, experience } = prompt
    if (!lengthsByCount.has(tokens)) lengthsByCount.set(tokens, length)
    mostTokens = Math.max(mostTokens, tokens)
    experience.tokens += tokens
    experience.estimated += tokensOfLength(length)
    passed.set(prompt.key, prompt)
    exposedKeys.delete(prompt.key)
    return true
  }

  function acquit(prompt: Prompt, trueTokens = prompt.tokens): true {
    const { length, experience } = prompt
    const rate = trueTokens / tokensOfLength(length)
    experience.provenLength = Math.max(experience.provenLength, length)
    experience.provenRate = Math.min(experience.provenRate ?? rate, rate)
    clearedCounts.add(trueTokens)
    provenKeys.add(prompt.key)
    return pass(prompt)
  }

  function convict({ length, tokens }: Prompt, list: Map<number, number>): false {
    list.set(tokens, Math.min(length, list.get(tokens) ?? length))
    const exposed = [...passed.values()]
      .filter((earlier) => earlier.tokens === tokens && !provenKeys.has(earlier.key))
      .filter(({ source }) => list === cuts || source === 'unchecked')
      .map(({ key }) => key)
    for (const key of exposed) {
      passed.delete(key)
      exposedKeys.add(key)
    }
    if (list === cuts || exposed.length > 0) onCut(exposed)
    return false
  }

  async function examine(prompt: Prompt, { messages, probe }: Suspect): Promise<boolean> {
    if (isKnownCut(prompt)) return false
    if (!isDoubtful(prompt)) return pass(prompt)
    const isFresh = prompt.source === 'fresh'
    const tolerant: Probe = (sent) =>
      probe(sent).then(
        ({ usage }) => usage?.inputTokens,
        // A server that refuses an overflow does not cut.
        (error: unknown) => (isAboutInput(error) ? undefined : Promise.reject(error)),
      )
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
      experience: experienceOf(messages),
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
  }
}
