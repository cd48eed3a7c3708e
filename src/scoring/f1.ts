import { stem } from '../text/porter.ts'
import { spaceWords } from '../text/terms.ts'

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g
// JavaScript's \b knows ASCII only, and would cut the last letter off "niña".
const ARTICLE =
  /(?=[at])(?<![\p{L}\p{M}\p{Nd}\p{Pc}])(?:a|an|the|and)(?![\p{L}\p{M}\p{Nd}\p{Pc}])/gu

export function f1Tokens(text: string): string[] {
  const plain = spaceWords(text).toLowerCase().replace(ASCII_PUNCTUATION, '').replace(ARTICLE, ' ')
  return pythonSplit(plain).map(stem)
}

/** How many items the lists share, counting repeats as often as both have them. */
export function countShared(answer: readonly string[], gold: readonly string[]): number {
  const unmatched = new Map<string, number>()
  for (const item of gold) unmatched.set(item, (unmatched.get(item) ?? 0) + 1)
  let shared = 0
  for (const item of answer) {
    const left = unmatched.get(item)
    if (!left) continue
    unmatched.set(item, left - 1)
    shared++
  }
  return shared
}

function f1Of(answer: string[], gold: string[]): number {
  const shared = countShared(answer, gold)
  return shared === 0 ? 0 : (2 * shared) / (answer.length + gold.length)
}

/** F1 of stemmed words, without articles or punctuation. */
export function f1(answer: string, gold: string): number {
  return f1Of(f1Tokens(answer), f1Tokens(gold))
}

/** F1 of the sets of plain words, as the Mem0 paper reports it. */
export function f1Mem0(answer: string, gold: string): number {
  const distinctWords = (text: string): string[] => [
    ...new Set(
      pythonSplit(
        spaceWords(text)
          .toLowerCase()
          .replace(/[.,!?]/g, ' '),
      ),
    ),
  ]
  return f1Of(distinctWords(answer), distinctWords(gold))
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these as white space.
const PYTHON_WORD = /[^\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g

/** Python's `str.split()`, on which the published scorers rest. */
export function pythonSplit(text: string): string[] {
  return text.match(PYTHON_WORD) ?? []
}
