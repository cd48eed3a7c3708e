import { z } from 'zod'
import type { Memory } from '../../src/kit.ts'
import { withEventDates, withPassages } from '../shared/hits.ts'

const fact = z.object({
  id: z.string().nullish(),
  text: z.string(),
  mentioned_at: z.string().nullish(),
  occurred_start: z.string().nullish(),
  occurred_end: z.string().nullish(),
  document_id: z.string().nullish(),
  chunk_id: z.string().nullish(),
  scores: z.object({ final: z.number() }).nullish(),
})
const facts = z.array(fact.transform(toMemory))

export const recalled = z.object({
  results: z.array(fact),
  chunks: z.record(z.string(), z.object({ text: z.string() })).nullish(),
})
export const listing = z.object({ items: facts, total: z.number() })
export const reflection = z.object({
  text: z.string(),
  based_on: z.object({ memories: facts }).nullish(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
})

function toMemory(found: z.output<typeof fact>): Memory {
  return {
    id: found.id ?? undefined,
    text: found.text,
    time: found.mentioned_at ?? undefined,
    score: found.scores?.final,
    sessionId: found.document_id ?? undefined,
  }
}

/** The facts of a recall, each with the source chunk if the server was asked for chunks. */
export function hitsOf(
  { results, chunks }: z.output<typeof recalled>,
  showsEventDates: boolean,
): Memory[] {
  const hits = results.map((found) => {
    const span = [found.occurred_start, found.occurred_end].flatMap((date) => date ?? [])
    const chunk = chunks?.[found.chunk_id ?? '']
    return {
      ...toMemory(found),
      text: withEventDates(found.text, showsEventDates ? span : [], ' to '),
      passages: chunk ? [chunk.text] : [],
    }
  })
  return withPassages('Source', hits)
}
