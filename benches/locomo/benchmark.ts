import { audit, conversations, mem0Judge } from '../../datasets/catalogue/locomo.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { CATEGORIES } from './file.ts'
import { load, type QuestionData } from './load.ts'
import { protocol } from './protocol.ts'

const locomo: Benchmark<unknown, QuestionData> = {
  name: 'locomo',
  title: 'LoCoMo',
  version: 1,
  credit: 'LoCoMo: Maharana et al., 2024 (Snap Research). Audit: dial481. Both CC BY-NC 4.0.',
  categories: CATEGORIES,
  optionalCategories: ['adversarial'],
  aliases: { causal: 'open-domain', factual: 'single-hop' },
  defaultSplit: 'locomo10',
  splits: { locomo10: [conversations, audit] },
  publishedFiles: [mem0Judge],
  load,
  protocol,
}

export default locomo
