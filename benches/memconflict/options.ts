import { z } from 'zod'
import { answerPromptOption } from '../shared/published.ts'

export const optionsSchema = z.strictObject({
  /** Under `penalty`, a wrong answer scores -1 and only a missing one 0. */
  rubric: z.enum(['standard', 'penalty']).default('standard'),
  answerPrompt: answerPromptOption,
})

export type Options = z.output<typeof optionsSchema>
export type Rubric = Options['rubric']
