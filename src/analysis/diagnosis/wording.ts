import type { Memory, Turn } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import { terms } from '../../text/terms.ts'
import type { PlacedTurn } from './history.ts'
import { createQuoteFinder, type Quotes } from './history.ts'

type Terms = ReadonlySet<string>

// A chunk repeats nearly all of a turn, while a fact drawn from it adds words of its own.
const REPEATED_SHARE = 0.9
const DRAWN_SHARE = 0.5
const MIN_SHARED_TERMS = 3
const GOLD_SHARE = 0.6

const YES_OR_NO = /^\W*(?:yes|no)\W*$/i

// Turns outlive a step, so a history of many steps is still split into terms only once.
const termsByTurn = new WeakMap<Turn, Terms>()

export function termsOfTurn(turn: Turn): Terms {
  const found = termsByTurn.get(turn) ?? new Set(terms(turn.text))
  termsByTurn.set(turn, found)
  return found
}

export function countShared(a: Terms, b: Terms): number {
  if (a.size > b.size) return countShared(b, a)
  let count = 0
  for (const term of a) if (b.has(term)) count += 1
  return count
}

export interface Wording {
  /** Takes in the turns that the history has gained. */
  catchUp(): void
  /** Whether a memory seems to quote a turn, or to state a fact drawn from it. */
  comesFrom(memory: Memory, turn: Turn): boolean
  /** The turns that a memory quotes, and the candidate that the rest of it is most like. */
  sourcesOf(memory: Memory, candidates: PlacedTurn[]): PlacedTurn[]
  statesGold(memory: Memory, question: Question): boolean
  /** The turn that most likely holds the answer, for a question that names no evidence. */
  likelyEvidence(turns: PlacedTurn[], question: Question): PlacedTurn | undefined
}

/** Estimates from shared words, for where ids cannot tell. */
export function createWording(turns: PlacedTurn[]): Wording {
  // Nearly every memory names a speaker, so names say nothing about its source.
  const names = new Set<string>()
  const termsByText = new Map<string, Terms>()
  const quotesByText = new Map<string, Quotes>()
  // A memory quotes no turn that is later than itself, so this outlasts a step.
  const unquotedByText = new Map<string, string>()
  const findQuotes = createQuoteFinder(turns)
  let seen = 0

  function catchUp(): void {
    const speakers = new Set(turns.slice(seen).map(({ turn }) => turn.speaker ?? turn.role))
    const newNames = terms([...speakers].join(' ')).filter((name) => !names.has(name))
    for (const name of newNames) names.add(name)
    if (newNames.length > 0) termsByText.clear()
    quotesByText.clear()
    seen = turns.length
  }

  function termsOf(text: string): Terms {
    const found = termsByText.get(text) ?? new Set(terms(text).filter((term) => !names.has(term)))
    termsByText.set(text, found)
    return found
  }

  function quotesIn({ text }: Memory): Quotes {
    const found = quotesByText.get(text) ?? findQuotes(text)
    quotesByText.set(text, found)
    return found
  }

  /** How many terms a text has from a turn, or 0 if they are too few to mean anything. */
  function likeness(remembered: Terms, turn: Turn): number {
    const said = termsOfTurn(turn)
    const shared = countShared(said, remembered)
    if (shared < MIN_SHARED_TERMS) return 0
    const saidCount = said.size - countShared(said, names)
    const isAlike = shared >= REPEATED_SHARE * saidCount || shared >= DRAWN_SHARE * remembered.size
    return isAlike ? shared : 0
  }

  function comesFrom(memory: Memory, turn: Turn): boolean {
    if (memory.text.includes(turn.text)) return true
    // What a memory quotes from one turn is no sign of another, however alike they are.
    const rest = unquotedByText.get(memory.text) ?? quotesIn(memory).rest
    unquotedByText.set(memory.text, rest)
    return likeness(termsOf(rest), turn) > 0
  }

  function sourcesOf(memory: Memory, candidates: PlacedTurn[]): PlacedTurn[] {
    const { turns: quoted, rest } = quotesIn(memory)
    const remembered = termsOf(rest)
    if (remembered.size < MIN_SHARED_TERMS) return quoted
    let best: PlacedTurn | undefined
    let bestLikeness = 0
    for (const placed of candidates) {
      const shared = likeness(remembered, placed.turn)
      if (shared <= bestLikeness) continue
      best = placed
      bestLikeness = shared
    }
    return best ? [...quoted, best] : quoted
  }

  /** What the gold answer adds to the question. */
  function goldTerms({ gold, text }: Question): Terms {
    if (gold === null || YES_OR_NO.test(gold)) return new Set()
    const asked = termsOf(text)
    return new Set([...termsOf(gold)].filter((term) => !asked.has(term)))
  }

  function holdsGold(held: Terms, gold: Terms): boolean {
    return gold.size > 0 && countShared(gold, held) >= GOLD_SHARE * gold.size
  }

  function likelyEvidence(candidates: PlacedTurn[], question: Question): PlacedTurn | undefined {
    const gold = goldTerms(question)
    if (gold.size === 0) return undefined
    const asked = termsOf(question.text)
    const fit = ({ turn }: PlacedTurn): number => countShared(asked, termsOfTurn(turn))
    return candidates
      .filter(({ turn }) => holdsGold(termsOfTurn(turn), gold))
      .sort((a, b) => fit(a) - fit(b))
      .at(-1)
  }

  return {
    catchUp,
    comesFrom,
    sourcesOf,
    likelyEvidence,
    statesGold: (memory, question) => holdsGold(termsOf(memory.text), goldTerms(question)),
  }
}
