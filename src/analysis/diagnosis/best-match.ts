import type { Turn } from '../../contract/adapter.ts'
import { terms } from '../../text/terms.ts'
import type { PlacedTurn } from './history.ts'
import { countShared, termsOfTurn } from './wording.ts'

const MIN_SHARED_TERMS = 2
// Of a sentence's weight. With less, it has only common words in common with the turn.
const MIN_EXPLAINED_SHARE = 0.2
// Text that lost its punctuation is one long sentence, with nearly all the words of many turns.
const REPEATED_SHARE = 0.9
const MIN_REPEATED_TERMS = 3
// A fact about someone tends to come from what they said themselves.
const SPEAKER_FACTOR = 1.5
// BM25's usual constants, by which a long turn does not win through its length alone.
const K1 = 1.2
const B = 0.75

interface Overlap {
  placed: PlacedTurn
  count: number
  weight: number
}

/**
 * Gives the turn that a sentence is most like, by shared words of which the rarer weigh more, and
 * any others that it repeats. `turns` may grow, and are indexed only once a sentence needs them.
 */
export function createMatcher(turns: PlacedTurn[]): (sentence: string) => PlacedTurn[] {
  const positionsByTerm = new Map<string, number[]>()
  const namesBySpeaker = new Map<string, string[]>()
  // Nearly every memory names a speaker, so names say nothing about its source.
  const names = new Set<string>()
  let indexed = 0
  let termCount = 0
  // By position, what each turn shares with the sentence at hand. They are 0 between sentences.
  const counts: number[] = []
  const weights: number[] = []

  function namesOf({ role, speaker = role }: Turn): string[] {
    const found = namesBySpeaker.get(speaker) ?? terms(speaker)
    namesBySpeaker.set(speaker, found)
    return found
  }

  function catchUp(): void {
    for (const placed of turns.slice(indexed)) {
      for (const name of namesOf(placed.turn)) names.add(name)
      for (const term of termsOfTurn(placed.turn)) {
        const positions = positionsByTerm.get(term) ?? []
        positions.push(counts.length)
        positionsByTerm.set(term, positions)
        termCount++
      }
      counts.push(0)
      weights.push(0)
    }
    indexed = turns.length
  }

  function scoreOf({ placed, weight }: Overlap, subject: string | undefined): number {
    const length = termsOfTurn(placed.turn).size / (termCount / turns.length)
    const isOwn = subject !== undefined && namesOf(placed.turn).includes(subject)
    return (isOwn ? SPEAKER_FACTOR * weight : weight) / (1 + K1 * (1 - B + B * length))
  }

  function isRepeated({ placed, count }: Overlap): boolean {
    if (count < MIN_REPEATED_TERMS) return false
    const said = termsOfTurn(placed.turn)
    return count >= REPEATED_SHARE * (said.size - countShared(names, said))
  }

  function weightOf(term: string): number {
    return Math.log(1 + turns.length / (positionsByTerm.get(term)?.length ?? 1))
  }

  /** With the turns that have enough of these terms. */
  function overlapsOf(wanted: string[]): Overlap[] {
    const touched: number[] = []
    for (const term of wanted) {
      const weight = weightOf(term)
      for (const position of positionsByTerm.get(term) ?? []) {
        if (counts[position] === 0) touched.push(position)
        counts[position] = (counts[position] ?? 0) + 1
        weights[position] = (weights[position] ?? 0) + weight
      }
    }
    const overlaps: Overlap[] = []
    for (const position of touched) {
      const count = counts[position] ?? 0
      if (count >= MIN_SHARED_TERMS)
        overlaps.push({
          placed: turns[position] as PlacedTurn,
          count,
          weight: weights[position] ?? 0,
        })
      counts[position] = 0
      weights[position] = 0
    }
    return overlaps
  }

  return (sentence) => {
    const wanted = new Set(terms(sentence))
    if (wanted.size < MIN_SHARED_TERMS) return []
    if (indexed < turns.length) catchUp()

    const telling = [...wanted].filter((term) => !names.has(term))
    const wholeWeight = telling.reduce((sum, term) => sum + weightOf(term), 0)
    const shared = overlapsOf(telling)
    const subject = [...wanted].find((term) => names.has(term))
    let best: Overlap | undefined
    for (const other of shared.filter(
      ({ weight }) => weight >= MIN_EXPLAINED_SHARE * wholeWeight,
    )) {
      if (!best || scoreOf(other, subject) > scoreOf(best, subject)) best = other
    }
    return shared.filter((other) => other === best || isRepeated(other)).map(({ placed }) => placed)
  }
}
