import { z } from 'zod'
import type { Profile } from '../../src/contract/manifest.ts'
import { CATEGORIES } from './file.ts'

export const optionsSchema = z.strictObject({
  /** The published harness to follow. */
  profile: z.enum(['mem0', 'zep', 'omnimemeval', 'official']).optional(),
  /** What gets a store of its own, in place of the profile's choice. */
  storePer: z.enum(['conversation', 'speaker']).optional(),
})

export type Options = z.output<typeof optionsSchema>
export type ProfileName = NonNullable<Options['profile']>

const GPT_4O_MINI = ['gpt-4o-mini', 'gpt-4o-mini-2024-07-18']
const JUDGED = {
  categories: CATEGORIES.filter((name) => name !== 'adversarial'),
  questionCount: 1540,
  answerModel: GPT_4O_MINI,
  judgeModel: GPT_4O_MINI,
}

const PROFILES: Record<ProfileName, Omit<Profile, 'name' | 'split'>> = {
  mem0: {
    ...JUDGED,
    source: 'mem0ai/mem0@aae5989',
    topK: [30],
    storePerSpeaker: true,
    departures: [
      'The adapter decides how a session is sent. Upstream sends Mem0 two messages at a time, with its own extraction instructions.',
    ],
  },
  zep: {
    ...JUDGED,
    source: 'getzep/zep-papers@4b7f26c',
    topK: [40],
    departures: [
      'Hits with a time are shown as facts, and the others as entities. Upstream searches Zep for 20 of each.',
    ],
  },
  omnimemeval: {
    ...JUDGED,
    source: 'MemTensor/OmniMemEval@7df23bc',
    topK: [20],
    storePerSpeaker: true,
    answerModel: ['gpt-4.1-mini', 'gpt-4.1-mini-2025-04-14'],
    departures: [
      "Each hit is a line with its date. Upstream's client for each backend sends sessions and words hits in its own way.",
    ],
  },
  official: {
    source: 'snap-research/locomo@3eb6f2c',
    categories: CATEGORIES,
    questionCount: 1986,
    topK: [5, 10, 25, 50],
    answerModel: ['gpt-3.5-turbo', 'gpt-3.5-turbo-0125'],
    judgeModel: [],
    departures: [
      "The adapter words and finds the memories. Upstream's own retriever searches turns, observations or summaries.",
      "An adversarial question's two options have a fixed order. Upstream draws it anew in each run.",
    ],
  },
}

export function hasStorePerSpeaker({ profile, storePer }: Options): boolean {
  return storePer ? storePer === 'speaker' : Boolean(profile && PROFILES[profile].storePerSpeaker)
}

export function profileOf(options: Options): Profile | undefined {
  const { profile: name, storePer } = options
  if (!name) return undefined
  const profile = PROFILES[name]
  const storePerSpeaker = hasStorePerSpeaker(options)
  // OmniMemEval has both, and chooses by backend.
  const isAsUpstream =
    name === 'omnimemeval' || storePerSpeaker === Boolean(profile.storePerSpeaker)
  const stores = isAsUpstream ? [] : [`There is a store for each ${storePer}, unlike upstream.`]
  const departures = [...stores, ...profile.departures]
  return { name, split: 'locomo10', ...profile, storePerSpeaker, departures }
}
