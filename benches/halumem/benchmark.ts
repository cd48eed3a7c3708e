import { long, medium, officialAnswers, officialJudges } from '../../datasets/catalogue/halumem.ts'
import { omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { load } from './load.ts'
import { type Options, optionsSchema } from './options.ts'
import { protocol } from './protocol.ts'
import { QUESTION_TYPES } from './schema.ts'
import { EXTRACTION, type Task, UPDATING } from './tasks.ts'

const halumem: Benchmark<Options, Task> = {
  name: 'halumem',
  title: 'HaluMem',
  version: 1,
  credit:
    'Chen, Niu, Li, Liu, Zheng, Tang, Li, Xiong and Li, arXiv:2511.03506. ' +
    'CC BY-NC-ND 4.0: non-commercial use only.',
  categories: [...QUESTION_TYPES, UPDATING, EXTRACTION],
  optionalCategories: [UPDATING, EXTRACTION],
  defaultSplit: 'medium',
  splits: { medium: [medium], long: [long] },
  publishedFiles: [officialJudges, officialAnswers, omniPrompts],
  options: optionsSchema,
  load,
  protocol,
}

export default halumem
