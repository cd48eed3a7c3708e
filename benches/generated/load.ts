import { z } from 'zod'
import type { Dataset, LoadContext, Scenario } from '../../src/contract/benchmark.ts'
import { UserError } from '../../src/support/errors.ts'
import { sha256 } from '../../src/support/hash.ts'
import { spaced } from './match.ts'
import { type Key, questionsOf } from './questions.ts'
import { createRandom } from './random.ts'
import { distraction, SESSION_CHARACTERS, STORY_CHARACTERS, tell } from './telling.ts'
import { ownWordsOf, SCENARIO_COUNT, shareOutVocabulary } from './vocabulary.ts'
import { createWorld } from './world.ts'

const CHARACTERS_PER_TOKEN = 4

/** Tokens of history in each scenario. */
export const SPLITS: Record<string, { tokens: number; scenarios: number }> = {
  '20k': { tokens: 20_000, scenarios: SCENARIO_COUNT },
  '100k': { tokens: 100_000, scenarios: SCENARIO_COUNT },
  '1m': { tokens: 1_000_000, scenarios: SCENARIO_COUNT },
  '10m': { tokens: 10_000_000, scenarios: SCENARIO_COUNT },
  sample: { tokens: 20_000, scenarios: 2 },
}

export const optionsSchema = z.strictObject({
  /** The seed: any word or number. */
  world: z.union([z.string().min(1), z.number().transform(String)]).default('1'),
})

export type Options = z.output<typeof optionsSchema>

export function load({
  split,
  options,
}: Pick<LoadContext<Options>, 'split' | 'options'>): Dataset<Key> {
  const size = SPLITS[split]
  if (!size) {
    throw new UserError(
      'The generated benchmark reads no file. Unset MEMTRIAL_DATASET, or run your file with benches/custom.',
    )
  }
  const seed = options.world
  const characters = size.tokens * CHARACTERS_PER_TOKEN
  const { scenarios: vocabularies, common } = shareOutVocabulary(seed)
  const owners = new Map(
    vocabularies.flatMap((own, index) => ownWordsOf(own).map((word) => [word, index] as const)),
  )

  const made = vocabularies.slice(0, size.scenarios).map((vocabulary, index) => {
    const world = createWorld(vocabulary, createRandom(seed, index, 'world'))
    const history = tell(world, createRandom(seed, index, 'telling'))
    const questions = questionsOf(world, history, createRandom(seed, index, 'questions'))
    const padding = Math.round((characters - STORY_CHARACTERS) / SESSION_CHARACTERS)
    const scenario: Scenario<Key> = {
      id: `chat-${index + 1}`,
      speakers: world.speakers.map(({ name }) => name),
      characters,
      steps: [{ sessionCount: history.sessions.length + padding, questions }],
      sessions() {
        const extra = distraction(world, common, padding, createRandom(seed, index, 'distraction'))
        const all = [...history.sessions, ...extra]
        return all.sort((a, b) => Date.parse(a.time as string) - Date.parse(b.time as string))
      },
      isForeign(text) {
        const sources = spaced(text)
          .split(' ')
          .flatMap((word) => owners.get(word) ?? [])
        return sources.length > 0 && !sources.includes(index)
      },
    }
    const asked = questions.map(({ text, gold }) => [text, gold])
    return { scenario, hash: sha256(JSON.stringify([history.sessions, asked])) }
  })

  return {
    hash: sha256([size.tokens, ...made.map(({ hash }) => hash)].join()),
    scenarios: made.map(({ scenario }) => scenario),
    shareable: true,
    notes: [
      `Generated from world ${seed} with model-written wording. It is a diagnostic and a gate, and no substitute for a published score.`,
    ],
  }
}
