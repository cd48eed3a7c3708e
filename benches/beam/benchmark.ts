import { z } from 'zod'
import { officialMetrics, officialPrompts, splits } from '../../datasets/catalogue/beam.ts'
import { omniBeamGrader, omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { answerPromptOption } from '../shared/published.ts'
import { load } from './load.ts'
import { protocol } from './protocol.ts'
import { ABILITIES } from './questions.ts'

export const optionsSchema = z.strictObject({
  /** Whose scoring rules apply. They differ in event ordering, and in the published prompts. */
  profile: z.enum(['official', 'omnimemeval']).default('official'),
  /** The paper cut some chats to their tier's length; other harnesses ingest them whole. */
  chats: z.enum(['full', 'shortened']).default('full'),
  /** Only the first chats of each tier. */
  chatsPerTier: z.int().positive().optional(),
  answerPrompt: answerPromptOption,
})

export type Options = z.output<typeof optionsSchema>

const beam: Benchmark<Options, null> = {
  name: 'beam',
  title: 'BEAM',
  version: 1,
  credit: 'Tavakoli, Salemi, Ye, Abdalla, Zamani and Mitchell, arXiv:2510.27246. CC BY-SA 4.0.',
  categories: ABILITIES,
  aliases: Object.fromEntries(
    ABILITIES.filter((name) => name.includes('_')).map((name) => [name.replaceAll('_', '-'), name]),
  ),
  defaultSplit: '100K',
  splits,
  combinesSplits: true,
  publishedFiles: [officialPrompts, officialMetrics, omniPrompts, omniBeamGrader],
  options: optionsSchema,
  load,
  protocol,
}

export default beam
