import { z } from 'zod'
import type { Memory } from '../../src/kit.ts'
import { extractionOptions } from '../shared/options.ts'
import { originOf, sessionFields } from '../shared/origins.ts'

export const mem0Options = z.strictObject({
  edition: z.enum(['platform', 'server']).default('platform'),
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  infer: z.boolean().default(true),
  instructions: z.string().optional(),
  threshold: z.number().min(0).max(1).default(0),
  rerank: z.boolean().default(false),
  // The server cuts its model's reply at 2,000 tokens unless it is set up otherwise.
  maxCharacters: z.int().min(500).default(6000),
})

/** What the Python and Node libraries take. */
export const libraryOptions = extractionOptions.extend({
  infer: z.boolean().default(true),
  threshold: z.number().min(0).max(1).default(0),
  // Mem0 embeds all the messages of one call as one text, and OpenAI takes 8,192 tokens.
  maxCharacters: z.int().min(500).default(16_000),
  folder: z.string().optional(),
})

export type Mem0Options = z.output<typeof mem0Options>

export const memories = z.array(
  z
    .object({
      id: z.string(),
      memory: z.string(),
      score: z.number().nullish(),
      metadata: sessionFields.extend({ turn_id: z.string().optional() }).nullish(),
    })
    .transform(
      ({ id, memory, score, metadata }): Memory => ({
        id,
        text: memory,
        score: score ?? undefined,
        turnIds: metadata?.turn_id ? [metadata.turn_id] : undefined,
        ...originOf(metadata),
      }),
    ),
)

export const results = z.object({ results: memories }).transform((reply) => reply.results)
