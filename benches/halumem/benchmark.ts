import { z } from 'zod'
import { long, medium, officialAnswers, officialJudges } from '../../datasets/catalogue/halumem.ts'
import { omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { answerPromptOption } from '../shared/published.ts'
import { load } from './load.ts'
import { protocol } from './protocol.ts'
import { QUESTION_TYPES } from './schema.ts'
import { EXTRACTION, type Task, UPDATING } from './tasks.ts'

export const optionsSchema = z
  .strictObject({
    /** OmniMemEval asks the questions alone, and its judge knows only right and wrong. */
    profile: z.enum(['official', 'omnimemeval']).default('official'),
    /** With `all-first`, a question can see sessions that come after it. */
    ingest: z.enum(['interleaved', 'all-first']).optional(),
    answerPrompt: answerPromptOption,
  })
  .overwrite((options) => ({
    ...options,
    ingest: options.ingest ?? (options.profile === 'official' ? 'interleaved' : 'all-first'),
  }))

export type Options = z.output<typeof optionsSchema>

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
