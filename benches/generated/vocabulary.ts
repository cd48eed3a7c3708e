import { createRandom } from './random.ts'
import { type Kind, MEN, VALUES, WOMEN } from './wording/names.ts'

export const SCENARIO_COUNT = 20
const PEOPLE_OF_EACH_GENDER = 6
const VALUES_OF_EACH_KIND = 40

export interface Person {
  name: string
  pronoun: 'she' | 'he'
}

export interface Vocabulary {
  people: Person[]
  values: Record<Kind, string[]>
}

export interface Vocabularies {
  /** No two scenarios share a name or a value, so any of them shows where a memory came from. */
  scenarios: Vocabulary[]
  /** What is left over, for the distraction in every scenario's larger splits. */
  common: Vocabulary
}

export function shareOutVocabulary(seed: string): Vocabularies {
  const random = createRandom(seed, 'vocabulary')
  const women = random.shuffled(WOMEN).map((name): Person => ({ name, pronoun: 'she' }))
  const men = random.shuffled(MEN).map((name): Person => ({ name, pronoun: 'he' }))
  const decks = Object.entries(VALUES).map(([kind, all]) => [kind, random.shuffled(all)] as const)

  function take(people: number, values: number): Vocabulary {
    const taken = decks.map(([kind, deck]) => [kind, deck.splice(0, values)])
    return {
      people: random.shuffled([...women.splice(0, people), ...men.splice(0, people)]),
      values: Object.fromEntries(taken),
    }
  }

  const scenarios = Array.from({ length: SCENARIO_COUNT }, () =>
    take(PEOPLE_OF_EACH_GENDER, VALUES_OF_EACH_KIND),
  )
  return { scenarios, common: take(Infinity, Infinity) }
}

/** The words that belong to one scenario alone, in lower case. Any memory may have a number. */
export function ownWordsOf({ people, values }: Vocabulary): string[] {
  return [...people.map(({ name }) => name), ...Object.values(values).flat()]
    .filter((word) => !/^\d/.test(word))
    .map((word) => word.toLowerCase())
}
