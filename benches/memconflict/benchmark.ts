import { z } from 'zod'
import {
  officialJudge,
  officialRunner,
  penaltyPatch,
  personas,
} from '../../datasets/catalogue/memconflict.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { answerPromptOption } from '../shared/published.ts'
import { answerRows, load } from './load.ts'
import { protocol } from './protocol.ts'
import { CONFLICTS, type Conflict } from './schema.ts'

export const optionsSchema = z.strictObject({
  /** Under `penalty`, a wrong answer scores -1 and only a missing one 0. */
  rubric: z.enum(['standard', 'penalty']).default('standard'),
  answerPrompt: answerPromptOption,
})

export type Options = z.output<typeof optionsSchema>
export type Rubric = Options['rubric']

const memconflict: Benchmark<Options, Conflict> = {
  name: 'memconflict',
  title: 'MemConflict',
  version: 1,
  credit: 'Tao, Zhao, Liu, Xi, Chen, Xu and Li, arXiv:2605.20926. No licence: do not redistribute.',
  categories: CONFLICTS,
  aliases: Object.fromEntries(CONFLICTS.map((name) => [name.replace('_conflict', ''), name])),
  defaultSplit: 'full',
  splits: { full: [personas] },
  publishedFiles: [officialJudge, officialRunner, penaltyPatch],
  options: optionsSchema,
  load,
  protocol,
  answerRows,
}

export default memconflict
