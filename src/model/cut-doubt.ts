import type { Message } from '../contract/benchmark.ts'
import { tokensOfLength } from '../text/tokens.ts'

// A count this far below what the prompt's length predicts may be a cut, or a thrifty tokenizer.
const LOW_SHARE = 0.9
const WINDOW_STEPS = [512, 1000]
// A server keeps a few tokens of its window for itself.
const WINDOW_SLACK = 5

/** A prompt's length as sent, and its tokens as the server counted them. */
export interface Count {
  length: number
  tokens: number
  /** Prompts with one value have a like mix of scripts. Tokenizers differ threefold on the others. */
  mix: number
}

/** What is known of the prompts of one mix: sums over all, and the limits of those proven whole. */
interface Experience {
  tokens: number
  estimated: number
  provenLength: number
  provenRate?: number
}

export function mixOf(messages: Message[]): number {
  const text = messages.map(({ content }) => content).join('')
  return Math.round((4 * Buffer.byteLength(text)) / text.length)
}

/** Says which counts are worth a probe. A doubt is never a verdict, so it may err towards yes. */
export interface Doubts {
  see(count: Count): void
  /** Takes the true count of a prompt that was proven whole. */
  clear(count: Count): void
  /** Nothing of nearly this length has been proven whole. */
  isUnproven(count: Count): boolean
  /** The count is what a full window would give. */
  looksLikeWindow(count: Count): boolean
  /** For a stored reply, what the server can read today proves nothing. */
  isLow(count: Count, isStored: boolean): boolean
}

export function createDoubts(): Doubts {
  const lengthsByCount = new Map<number, number>()
  const clearedCounts = new Set<number>()
  const experiences = new Map<number, Experience>()
  let mostTokens = 0

  function experienceOf({ mix }: Count): Experience {
    const experience = experiences.get(mix) ?? { tokens: 0, estimated: 0, provenLength: 0 }
    experiences.set(mix, experience)
    return experience
  }

  function looksLikeWindow({ length, tokens }: Count): boolean {
    if (clearedCounts.has(tokens) || tokens < 128) return false
    // No window is smaller than a prompt that the server has read, though some keep only half.
    const isHighest = tokens >= mostTokens
    const gap = Math.abs(length - (lengthsByCount.get(tokens) ?? length))
    if (gap > (isHighest ? 8 : length / 4)) return true
    return isHighest && WINDOW_STEPS.some((step) => (tokens + WINDOW_SLACK) % step <= WINDOW_SLACK)
  }

  function isLow(count: Count, isStored: boolean): boolean {
    const { tokens, estimated, provenLength, provenRate = 1 } = experienceOf(count)
    if (!isStored && count.length <= provenLength) return false
    const usualRate = isStored ? 0 : tokens / Math.max(1, estimated)
    return count.tokens < LOW_SHARE * Math.max(provenRate, usualRate) * tokensOfLength(count.length)
  }

  return {
    looksLikeWindow,
    isLow,
    isUnproven: (count) => count.length > 1.25 * experienceOf(count).provenLength,
    see(count) {
      const { length, tokens } = count
      if (!lengthsByCount.has(tokens)) lengthsByCount.set(tokens, length)
      mostTokens = Math.max(mostTokens, tokens)
      const experience = experienceOf(count)
      experience.tokens += tokens
      experience.estimated += tokensOfLength(length)
    },
    clear(count) {
      clearedCounts.add(count.tokens)
      const experience = experienceOf(count)
      const rate = count.tokens / tokensOfLength(count.length)
      experience.provenLength = Math.max(experience.provenLength, count.length)
      experience.provenRate = Math.min(experience.provenRate ?? rate, rate)
    },
  }
}
