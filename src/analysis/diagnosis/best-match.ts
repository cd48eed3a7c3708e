import type { Turn } from '../../contract/adapter.ts'
import { terms } from '../../text/terms.ts'
import type { PlacedTurn } from './history.ts'
import { termsOfTurn } from './wording.ts'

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
  const turnsByTerm = new Map<string, PlacedTurn[]>()
  const namesBySpeaker = new Map<string, string[]>()
  // Nearly every memory names a speaker, so names say nothing about its source.
  const names = new Set<string>()
  let indexed = 0
  let termCount = 0

  function namesOf({ role, speaker = role }: Turn): string[] {
    const found = namesBySpeaker.get(speaker) ?? terms(speaker)
    namesBySpeaker.set(speaker, found)
    return found
  }

  function catchUp(): void {
    for (const placed of turns.slice(indexed)) {
      for (const name of namesOf(placed.turn)) names.add(name)
      for (const term of termsOfTurn(placed.turn)) {
        const users = turnsByTerm.get(term) ?? []
        users.push(placed)
        turnsByTerm.set(term, users)
        termCount++
      }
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
    const said = [...termsOfTurn(placed.turn)].filter((term) => !names.has(term))
    return count >= REPEATED_SHARE * said.length
  }

  return (sentence) => {
    const wanted = new Set(terms(sentence))
    if (wanted.size < MIN_SHARED_TERMS) return []
    if (indexed < turns.length) catchUp()

    const overlaps = new Map<PlacedTurn, Overlap>()
    let wholeWeight = 0
    for (const term of wanted) {
      if (names.has(term)) continue
      const users = turnsByTerm.get(term) ?? []
      const weight = Math.log(1 + turns.length / Math.max(1, users.length))
      wholeWeight += weight
      for (const placed of users) {
        const overlap = overlaps.get(placed) ?? { placed, count: 0, weight: 0 }
        overlap.count++
        overlap.weight += weight
        overlaps.set(placed, overlap)
      }
    }

    const shared = [...overlaps.values()].filter(({ count }) => count >= MIN_SHARED_TERMS)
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
