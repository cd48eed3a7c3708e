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
  const seen = { tokens: 0, estimated: 0, most: 0 }
  const proven = { length: 0, rate: Infinity }

  function looksLikeWindow({ length, tokens }: Count): boolean {
    if (clearedCounts.has(tokens) || tokens < 128) return false
    // No window is smaller than a prompt that the server has read, though some keep only half.
    const isHighest = tokens >= seen.most
    const gap = Math.abs(length - (lengthsByCount.get(tokens) ?? length))
    if (gap > (isHighest ? 8 : length / 4)) return true
    return isHighest && WINDOW_STEPS.some((step) => (tokens + WINDOW_SLACK) % step <= WINDOW_SLACK)
  }

  function isLow({ length, tokens }: Count, isStored: boolean): boolean {
    if (!isStored && length <= proven.length) return false
    const provenRate = Number.isFinite(proven.rate) ? proven.rate : 1
    const usualRate = isStored ? 0 : seen.tokens / Math.max(1, seen.estimated)
    return tokens < LOW_SHARE * Math.max(provenRate, usualRate) * tokensOfLength(length)
  }

  return {
    looksLikeWindow,
    isLow,
    isUnproven: ({ length }) => length > 1.25 * proven.length,
    see({ length, tokens }) {
      if (!lengthsByCount.has(tokens)) lengthsByCount.set(tokens, length)
      seen.tokens += tokens
      seen.estimated += tokensOfLength(length)
      seen.most = Math.max(seen.most, tokens)
    },
    clear({ length, tokens }) {
      clearedCounts.add(tokens)
      proven.length = Math.max(proven.length, length)
      proven.rate = Math.min(proven.rate, tokens / tokensOfLength(length))
    },
  }
}
