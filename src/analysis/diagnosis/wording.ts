import type { Memory, Turn } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import { terms } from '../../text/terms.ts'
import type { PlacedTurn } from './history.ts'

type Terms = ReadonlySet<string>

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
  statesGold(memory: Memory, question: Question): boolean
  /** The turn that most likely holds the answer, for a question that names no evidence. */
  likelyEvidence(turns: PlacedTurn[], question: Question): PlacedTurn | undefined
}

/** Finds a gold answer by its words, for a question that names no evidence. */
export function createWording(turns: PlacedTurn[]): Wording {
  // Nearly every memory names a speaker, so names say nothing about its source.
  const names = new Set<string>()
  const termsByText = new Map<string, Terms>()
  let seen = 0

  function catchUp(): void {
    const speakers = new Set(turns.slice(seen).map(({ turn }) => turn.speaker ?? turn.role))
    const newNames = terms([...speakers].join(' ')).filter((name) => !names.has(name))
    for (const name of newNames) names.add(name)
    if (newNames.length > 0) termsByText.clear()
    seen = turns.length
  }

  function termsOf(text: string): Terms {
    const found = termsByText.get(text) ?? new Set(terms(text).filter((term) => !names.has(term)))
    termsByText.set(text, found)
    return found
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
    likelyEvidence,
    statesGold: (memory, question) => holdsGold(termsOf(memory.text), goldTerms(question)),
  }
}
