import {
  officialJudge,
  officialRunner,
  penaltyPatch,
  personas,
} from '../../datasets/catalogue/memconflict.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { answerRows } from './answers.ts'
import { load } from './load.ts'
import { type Options, optionsSchema } from './options.ts'
import { protocol } from './protocol.ts'
import { CONFLICTS, type Conflict } from './schema.ts'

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
