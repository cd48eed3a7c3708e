import {
  audit,
  conversations,
  mem0Judge,
  mem0Prompts,
  officialPrompts,
  zepAnswers,
  zepContext,
  zepJudge,
} from '../../datasets/catalogue/locomo.ts'
import { omniLocomoAnswers, omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { CATEGORIES } from './file.ts'
import { load, type QuestionData } from './load.ts'
import { type Options, optionsSchema, profileOf } from './profiles.ts'
import { protocol } from './protocol.ts'

const locomo: Benchmark<Options, QuestionData> = {
  name: 'locomo',
  title: 'LoCoMo',
  version: 1,
  credit: 'LoCoMo: Maharana et al., 2024 (Snap Research). Audit: dial481. Both CC BY-NC 4.0.',
  categories: CATEGORIES,
  optionalCategories: ['adversarial'],
  aliases: { causal: 'open-domain', factual: 'single-hop' },
  defaultSplit: 'locomo10',
  splits: { locomo10: [conversations, audit] },
  publishedFiles: [
    mem0Judge,
    mem0Prompts,
    zepContext,
    zepAnswers,
    zepJudge,
    omniPrompts,
    omniLocomoAnswers,
    officialPrompts,
  ],
  options: optionsSchema,
  profile: profileOf,
  load,
  protocol,
}

export default locomo
