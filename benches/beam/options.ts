import { z } from 'zod'
import { answerPromptOption } from '../shared/published.ts'

export const optionsSchema = z.strictObject({
  /** Whose scoring rules apply. They differ in event ordering, and in the published prompts. */
  profile: z.enum(['official', 'omnimemeval']).default('official'),
  /** The paper cut some chats to their tier's length; other harnesses ingest them whole. */
  chats: z.enum(['full', 'shortened']).default('full'),
  /** Only the first chats of each tier. */
  chatsPerTier: z.int().positive().optional(),
  answerPrompt: answerPromptOption,
})

export type Options = z.output<typeof optionsSchema>
