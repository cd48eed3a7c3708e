import { spaceWords } from '../text/terms.ts'
import { countShared, pythonSplit } from './f1.ts'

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
    if (matches > 0) matches = countShared(nGrams(answer, n, gold), nGrams(gold, n, answer))
    if (matches === 0 && n === 1) return 0
    logPrecision += Math.log((matches || SMOOTHING) / Math.max(1, answer.length - n + 1)) / order
  }
  const brevityPenalty = Math.min(1, Math.exp(1 - gold.length / answer.length))
  return brevityPenalty * Math.exp(logPrecision)
}

const ABBREVIATIONS = new Set(
  pythonSplit(`a.m p.m u.s u.k u.s.a d.c l.a n.y j.k ph.d mr mrs ms dr prof jr sr st vs inc co corp
    ltd bros ave ft jan feb aug sep sept oct nov dec tues wed fri ok ill wash
    c d e f g h k l m n p r s t v w`),
)

const SENTENCE_END = /[.?!]["')\]}]*(?=\s+(\S))/gu
const WORD_BOUNDARY = /[\s"'()[\]{}*:;@!?]/
const LONGEST_ABBREVIATION = 40
const WORD = String.raw`[\p{L}\p{N}_]`

const CONTRACTIONS = ['can|not', 'gim|me', 'gon|na', 'got|ta', 'lem|me', "d|'ye", "more|'n"]

const JOINED = CONTRACTIONS.map(joined).join('|')

interface Rule {
  pattern: RegExp
  replacement: string
}

function rule(pattern: RegExp, replacement: string): Rule {
  return { pattern, replacement }
}

/** Applied to each sentence in this order. */
const RULES: Rule[] = [
  rule(/[«“‘„]|`+/g, ' $& '),
  rule(/^"/, '``'),
  rule(/``/g, ' `` '),
  rule(/([ ([{<])(?:"|'')/g, '$1 `` '),
  rule(new RegExp(`'(?![mtsdn])(${WORD})(?!${WORD})`, 'gu'), "' $1"),
  rule(/([^.])\.([\])}>"'»”’ ]*)$/, '$1 . $2 '),
  rule(/([:,])(\P{Nd})/gu, ' $1 $2'),
  rule(/[:,]$/, ' $& '),
  rule(/\.{2,}|[;@#$%&?!]/g, ' $& '),
  rule(/([^'])' /g, "$1 ' "),
  rule(/[*()[\]{}<>»”’]|--/g, ' $& '),
  rule(/''|"/g, " '' "),
  rule(/$/, ' '),
  rule(/([^' ])('[smd]|') /g, '$1 $2 '),
  rule(/([^' ])('ll|'re|'ve|n't) /g, '$1 $2 '),
]

/** These follow. They are slow, so they apply only where a quick look finds a contraction. */
const CONTRACTION_RULES: Rule[] = [
  rule(new RegExp(`(?<!${WORD})(?:${JOINED})(?!${WORD})`, 'gu'), ' $& '),
  rule(new RegExp(`(?<!${WORD})wan(?=na\\s)`, 'gu'), ' $& '),
  rule(new RegExp(` 't(?=(?:is|was)(?!${WORD}))`, 'gu'), '$& '),
]
const MAY_CONTRACT = new RegExp(`${JOINED}|wanna|'tis|'twas`)

function joined(contraction: string): string {
  return contraction.replace('|', '')
}

const HALVES = new Map(CONTRACTIONS.map((entry) => [joined(entry), entry.split('|')]))

/** The tokens of NLTK's `word_tokenize`, whose trained sentence splitter is approximated. */
export function bleuTokens(text: string): string[] {
  const parts = sentences(spaceWords(text).toLowerCase()).map((sentence) =>
    apply(RULES, sentence.trim()),
  )
  const spaced = parts.join(' ')
  if (!MAY_CONTRACT.test(spaced)) return pythonSplit(spaced)
  const separated = parts.map((sentence) => apply(CONTRACTION_RULES, sentence)).join(' ')
  return pythonSplit(separated).flatMap((token) => HALVES.get(token) ?? token)
}

function apply(rules: Rule[], sentence: string): string {
  let text = sentence
  for (const { pattern, replacement } of rules) {
    // Few rules match, and looking is several times quicker than replacing nothing.
    if (text.search(pattern) >= 0) text = text.replace(pattern, replacement)
  }
  return text
}

function sentences(text: string): string[] {
  const found: string[] = []
  let start = 0
  for (const { 0: ending, 1: next = '', index } of text.matchAll(SENTENCE_END)) {
    const before = text.slice(Math.max(start, index - LONGEST_ABBREVIATION), index)
    if (ending.startsWith('.') && continuesAfterPeriod(before, next)) continue
    found.push(text.slice(start, index + ending.length))
    start = index + ending.length
  }
  return [...found, text.slice(start)]
}

function continuesAfterPeriod(before: string, next: string): boolean {
  const word = before.split(WORD_BOUNDARY).at(-1) ?? ''
  if (word.endsWith('.')) return true
  if (ABBREVIATIONS.has(word) || ABBREVIATIONS.has(word.split('-').at(-1) ?? '')) return true
  const isInitialOrNumber = /^(?:\p{L}|-?[.,]?\d[\d,.-]*)$/u.test(word)
  return isInitialOrNumber && /[\p{Ll};:,.!?]/u.test(next)
}
