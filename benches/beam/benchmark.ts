import { officialMetrics, officialPrompts, splits } from '../../datasets/catalogue/beam.ts'
import { omniBeamGrader, omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { load } from './load.ts'
import { type Options, optionsSchema } from './options.ts'
import { protocol } from './protocol.ts'
import { ABILITIES } from './questions.ts'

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
