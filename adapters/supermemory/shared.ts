import { z } from 'zod'
import type { JobStatus, Memory } from '../../src/kit.ts'
import { withEventDates } from '../shared/hits.ts'
import { presetOption } from '../shared/options.ts'
import { originOf, sessionFields } from '../shared/origins.ts'

export const PAGE_SIZE = 100

export const supermemoryOptions = z.strictObject({
  edition: z.enum(['cloud', 'server']).default('cloud'),
  apiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  dreaming: z.enum(['instant', 'dynamic']).default('instant'),
  search: z.enum(['memories', 'hybrid']).default('memories'),
  threshold: z.number().min(0).max(1).default(0),
  rerank: z.boolean().default(false),
  rewriteQuery: z.boolean().default(false),
  eventDates: z.boolean().default(false),
  preset: presetOption,
})

export type SupermemoryOptions = z.output<typeof supermemoryOptions>

export const accepted = z.object({ id: z.string() })
export const progress = z.object({ status: z.string(), dreamingStatus: z.string().nullish() })
export const pagination = z.object({ totalPages: z.number() })

/** `done` covers the chunks alone. Memories come from a second phase, called dreaming. */
export function statusOf({ status, dreamingStatus }: z.output<typeof progress>): JobStatus {
  if (status === 'failed') return { failed: 'Supermemory could not process the document' }
  return status === 'done' && (dreamingStatus ?? 'done') === 'done' ? 'done' : 'pending'
}

const document = z.object({ metadata: sessionFields.nullish() })
const temporalContext = z.object({
  eventDate: z.union([z.string(), z.array(z.string())]).nullish(),
})

const entry = z.object({
  id: z.string(),
  memory: z.string().nullish(),
  chunk: z.string().nullish(),
  similarity: z.number().nullish(),
  isLatest: z.boolean().nullish(),
  isForgotten: z.boolean().nullish(),
  metadata: sessionFields.extend({ temporalContext: temporalContext.nullish() }).nullish(),
  // The source document, as v5 and as v4 name it.
  included: z.object({ document: document.nullish() }).nullish(),
  documents: z.array(document).nullish(),
})

function toMemory(hit: z.output<typeof entry>, showsEventDates = false): Memory {
  const dates = showsEventDates ? [hit.metadata?.temporalContext?.eventDate ?? []].flat() : []
  const source = hit.included?.document ?? hit.documents?.[0]
  return {
    id: hit.id,
    text: withEventDates(hit.memory ?? hit.chunk ?? '', dates, ', '),
    score: hit.similarity ?? undefined,
    ...originOf({ ...source?.metadata, ...hit.metadata }),
  }
}

const found = z.object({
  results: z.array(entry.refine((hit) => hit.memory ?? hit.chunk, 'no text')),
})

export function resultsWith({ eventDates }: SupermemoryOptions): z.ZodType<Memory[]> {
  return found.transform((reply) => reply.results.map((hit) => toMemory(hit, eventDates)))
}

export const currentMemories = z
  .array(entry.extend({ memory: z.string() }))
  .transform((entries) =>
    entries.filter((one) => one.isLatest !== false && !one.isForgotten).map((one) => toMemory(one)),
  )
