import { overlap } from './f1.ts'

const SMOOTHING = 0.1

/** Those that start with a token of the other text, since no other can match. */
function nGrams(tokens: string[], n: number, other: string[]): string[] {
  if (n === 1) return tokens
  const starts = new Set(other)
  const found: string[] = []
  for (let start = 0; start + n <= tokens.length; start++) {
    if (starts.has(tokens[start] as string)) found.push(tokens.slice(start, start + n).join(' '))
  }
  return found
}

/** Sentence BLEU over orders 1 to `order`, with NLTK's first smoothing method. */
export function bleu(answer: string[], gold: string[], order: number): number {
  let logPrecision = 0
  let matches = Infinity
  for (let n = 1; n <= order; n++) {
    // Without a match of one length, there is none of a greater one.
    if (matches > 0) matches = overlap(nGrams(answer, n, gold), nGrams(gold, n, answer))
    if (matches === 0 && n === 1) return 0
    logPrecision += Math.log((matches || SMOOTHING) / Math.max(1, answer.length - n + 1)) / order
  }
  const brevityPenalty = Math.min(1, Math.exp(1 - gold.length / answer.length))
  return brevityPenalty * Math.exp(logPrecision)
}
