import type { HistorySession } from '../contract/benchmark.ts'

export const CHARACTERS_PER_TOKEN = 4

// Below this share of other scripts a text counts as Latin, so a π or a name leaves it as it is.
const MIN_FOREIGN_SHARE = 0.05

const FOREIGN = String.raw`[^\p{sc=Latin}\p{sc=Common}\p{sc=Inherited}]`
const FOREIGN_RUN = new RegExp(String.raw`${FOREIGN}+|[\u3000-\u30ff\uff00-\uffef]+`, 'gu')
const MAY_BE_FOREIGN = /[\u0370-\u1dff\u1f00-\u1fff\u2c00-\uffff]/

/** Tokens per character of the o200k tokenizer, measured on prose and on programs' messages. */
const RATES: [script: RegExp, tokens: number][] = [
  [/[\p{sc=Han}\u3000-\u303f\uff00-\uffef]/u, 0.9],
  [/[\u3040-\u30ff]/, 0.7],
  [/\p{sc=Hangul}/u, 0.75],
  [/\p{sc=Cyrillic}/u, 0.29],
  [/\p{sc=Devanagari}/u, 0.35],
  [/\p{sc=Arabic}/u, 0.37],
  [/\p{sc=Khmer}/u, 0.6],
]
const OTHER_RATE = 0.42

const rates = new Map<string, number>()

function rateOf(character: string): number {
  let rate = rates.get(character)
  if (rate === undefined) {
    rate = RATES.find(([script]) => script.test(character))?.[1] ?? OTHER_RATE
    rates.set(character, rate)
  }
  return rate
}

/** The length of an English text that takes as many tokens. Such lengths can be added up. */
export function weightedLength(text: string): number {
  if (!MAY_BE_FOREIGN.test(text)) return text.length
  let foreignLength = 0
  let foreignTokens = 0
  for (const run of text.match(FOREIGN_RUN) ?? []) {
    foreignLength += run.length
    for (const character of run) foreignTokens += rateOf(character)
  }
  if (foreignLength < text.length * MIN_FOREIGN_SHARE) return text.length
  return Math.round(text.length - foreignLength + foreignTokens * CHARACTERS_PER_TOKEN)
}

/** The tokens of a weighted length, or of a sum of them. */
export function tokensOfLength(length: number): number {
  return Math.ceil(length / CHARACTERS_PER_TOKEN)
}

/** Four characters a token for English, and more tokens for other scripts. */
export function estimateTokens(text: string): number {
  return tokensOfLength(weightedLength(text))
}

/** A scenario's `characters`. */
export function countCharacters(sessions: HistorySession[]): number {
  return sessions
    .flatMap(({ turns }) => turns)
    .reduce((sum, turn) => sum + weightedLength(turn.text), 0)
}
