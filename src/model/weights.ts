import type OpenAI from 'openai'
import { z } from 'zod'
import type { Reply } from './reply.ts'

/** How llama.cpp's `system_fingerprint` starts. */
export const LLAMA_CPP = /^b\d+-/

const LISTING_TIMEOUT_MS = 10_000

const listedSchema = z.object({
  id: z.string(),
  created: z.number().optional(),
  root: z.string().nullish(),
  meta: z.object({ n_params: z.number(), size: z.number() }).nullish(),
})
const listingSchema = z.object({ data: z.array(listedSchema) })

/** The servers that let any weights go by any name, and what their list of models gives away. */
const SERVERS: {
  fingerprint: RegExp
  describe(listed: z.infer<typeof listedSchema>): string | null | undefined
}[] = [
  {
    fingerprint: LLAMA_CPP,
    describe: ({ meta }) => meta && `${meta.n_params} parameters in ${meta.size} bytes`,
  },
  { fingerprint: /^fp_ollama$/, describe: ({ created }) => `modified at ${created}` },
  { fingerprint: /^vllm/, describe: ({ root }) => root },
]

/** Tells apart models that are served under one name, where the server makes that possible. */
export async function weightsOf(
  client: OpenAI,
  { model, systemFingerprint }: Reply,
): Promise<string | undefined> {
  const server = SERVERS.find(({ fingerprint }) => fingerprint.test(systemFingerprint ?? ''))
  if (!server) return undefined
  // A paid reply must not be lost over this.
  const listing = await client.get('/models', { timeout: LISTING_TIMEOUT_MS }).catch(() => {})
  const models = listingSchema.safeParse(listing).data?.data ?? []
  const listed =
    models.length === 1
      ? models[0]
      : models.find(({ id }) => id === model || id === `${model}:latest`)
  return (listed && server.describe(listed)) ?? undefined
}
