import { questionsFile } from '../../datasets/catalogue/personamem.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { type Choices, load } from './load.ts'
import { protocol } from './protocol.ts'
import { type Options, optionsSchema } from './source.ts'

const personaMem: Benchmark<Options, Choices> = {
  name: 'personamem',
  title: 'PersonaMem v2',
  version: 1,
  credit: 'PersonaMem v2 by Bowen Jiang et al. (arXiv:2512.06688), CC BY 4.0.',
  categories: [
    'neutral_preferences',
    'stereotypical_pref',
    'anti_stereotypical_pref',
    'health_and_medical_conditions',
    'therapy_background',
    'sensitive_info',
    'ask_to_forget',
  ],
  defaultSplit: '32k',
  splits: { '32k': [questionsFile], '128k': [questionsFile] },
  options: optionsSchema,
  load,
  protocol: () => protocol,
}

export default personaMem
