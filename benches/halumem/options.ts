import { z } from 'zod'
import { answerPromptOption } from '../shared/published.ts'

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
