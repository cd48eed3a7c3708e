import { z } from 'zod'
import { officialAnswers, officialGrader, splits } from '../../datasets/catalogue/longmemeval.ts'
import type { Audited } from '../../src/benchmark/golds.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { asciiJson } from '../shared/published.ts'
import { load } from './load.ts'
import { protocol } from './protocol.ts'
import { OFFICIAL_PROFILE } from './published.ts'
import { QUESTION_TYPES } from './record.ts'

const cutoff = z.coerce.number().pipe(z.int().positive())

export const optionsSchema = z.strictObject({
  /** Follows upstream's own harness. */
  profile: z.enum(['official']).optional(),
  /** The values of k for recall and NDCG. */
  cutoffs: z
    .preprocess(
      (value) => (Array.isArray(value) ? value : String(value).split(',')),
      z.array(cutoff).min(1),
    )
    .transform((cutoffs) => [...new Set(cutoffs)].sort((a, b) => a - b))
    .default([5, 10]),
  /** Which of upstream's two definitions the session metrics follow. */
  sessionRanking: z.enum(['sessions', 'turns']).default('sessions'),
})

export type Options = z.output<typeof optionsSchema>

const longMemEval: Benchmark<Options, Audited> = {
  name: 'longmemeval',
  title: 'LongMemEval',
  version: 1,
  credit: 'LongMemEval by Di Wu et al. (ICLR 2025, arXiv:2410.10813), MIT licence.',
  categories: QUESTION_TYPES,
  aliases: { temporal: 'temporal-reasoning', preference: 'single-session-preference' },
  defaultSplit: 's',
  splits,
  publishedFiles: [officialGrader, officialAnswers],
  options: optionsSchema,
  profile: ({ profile }) => profile && OFFICIAL_PROFILE,
  load,
  protocol,
  artifacts(records) {
    // Upstream's grader opens the file in the system's encoding, which on Windows is not UTF-8.
    let lines = ''
    for (const { scenario, answer } of records) {
      if (answer !== null) lines += `${asciiJson({ question_id: scenario, hypothesis: answer })}\n`
    }
    return { 'hypotheses.jsonl': lines }
  },
}

export default longMemEval
