import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Call, Http, Memory, Scope, Store } from '../src/kit.ts'
import {
  batches,
  createHttp,
  defineAdapter,
  optionOrEnv,
  packageVersion,
  requireEnv,
  shorten,
  untilStable,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { withPassages } from './shared/hits.ts'
import { presetOption, withPreset } from './shared/options.ts'
import { contentOf, quietTimes } from './shared/readiness.ts'
import { roleOf } from './shared/turns.ts'

const PROBE_LIMIT = 50
const MAX_PROBE_CHARACTERS = 1000

const schema = z.strictObject({
  apiKey: z.string().optional(),
  sdkApiKey: z.string().optional(),
  baseUrl: z.url().optional(),
  collectorUrl: z.url().optional(),
  batchSize: z.int().positive().default(20),
  ...quietTimes(60_000),
  summaries: z.boolean().default(false),
  preset: presetOption,
})

const factId = z.union([z.string(), z.number()]).transform(String).nullish()
const summaries = z
  .array(z.object({ content: z.string().nullish(), entity_fact_id: factId, fact_id: factId }))
  .nullish()
const facts = z.array(
  z.object({
    id: factId,
    content: z.string(),
    rank_score: z.number().nullish(),
    similarity: z.number().nullish(),
    summaries,
  }),
)

interface Recalled {
  facts: z.output<typeof facts>
  summaries?: z.output<typeof summaries>
}

// The vendor's SDKs accept each of these names. The raw history beside the facts is ignored.
const recalled: z.ZodType<Recalled> = z.union([
  facts.transform((list) => ({ facts: list })),
  ...['facts', 'results', 'memories', 'data'].map((name) =>
    z.preprocess(
      (reply) => ({ facts: Object(reply)[name], summaries: Object(reply).summaries }),
      z.object({ facts, summaries }),
    ),
  ),
  z.null().transform(() => ({ facts: [] })),
])

export default defineAdapter({
  name: 'memori',
  about: {
    summary: 'Memori Cloud',
    kind: 'hosted',
    env: {
      MEMORI_API_KEY: 'API key',
      MEMORI_SDK_API_KEY: 'The value of the X-Memori-API-Key header',
      MEMORI_API_URL_BASE: 'Another address than the default',
    },
    methods: [],
    verified: {
      against: 'contract',
      detail:
        'Requests compared with those of the Python SDK, memori 3.3.6, on a test double; ' +
        'not the live service.',
    },
    experimental: 'It uses the SDKs’ internal routes, whose limits and largest k are unknown.',
  },
  traits: { dates: 'text', readiness: 'stable', persistent: true, paidIngest: true },
  options: withPreset(schema, { summaries: true }),
  create(options) {
    const headers = {
      authorization: `Bearer ${requireEnv('memori', options.apiKey, 'MEMORI_API_KEY')}`,
      'x-memori-api-key': requireEnv('memori', options.sdkApiKey, 'MEMORI_SDK_API_KEY'),
    }
    const keyCure = 'Check MEMORI_API_KEY and MEMORI_SDK_API_KEY.'
    const at = (baseUrl: string): Http =>
      createHttp({ service: 'Memori', baseUrl, headers, keyCure })
    const url = optionOrEnv(options.baseUrl, 'MEMORI_API_URL_BASE') ?? 'https://api.memorilabs.ai'
    const collectorUrl =
      options.collectorUrl ?? url.replace('://api.memorilabs.ai', '://collector.memorilabs.ai')
    return { open: (scope) => openStore(at(url), at(collectorUrl), scope, options) }
  },
})

function openStore(
  api: Http,
  collector: Http,
  { id, state }: Scope,
  options: z.output<typeof schema>,
): Store {
  const attribution = { entity: { id }, process: { id: 'memtrial' } }

  async function recall(query: string, limit: number, call: Call): Promise<Memory[]> {
    // A session of its own, so that no chat history shapes the reply.
    const body = { attribution, query, session: { id: randomUUID() }, limit }
    const path = '/v1/cloud/recall'
    const reply = await api({ method: 'POST', path, body, reply: recalled, idempotent: true }, call)
    return memoriesOf(reply, options.summaries)
  }

  // Nothing lists or counts facts, so the wait watches which facts the last turns recall.
  const stability = untilStable(async (call) => {
    return contentOf(await recall(state.get<string>('probe') ?? id, PROBE_LIMIT, call))
  }, options)

  return {
    async add(given, call) {
      stability.reset()
      const session = { id: randomUUID() }
      for (const turns of batches(given.turns, options.batchSize)) {
        const said = turns.map((turn) => ({
          role: roleOf(turn) === 'assistant' ? 'assistant' : 'user',
          content: withDate(withSpeaker(turn), given),
        }))
        const messages = said.map(({ role, content }) => ({ role, type: 'text', text: content }))
        const stored = { attribution, session, messages }
        await api({ method: 'POST', path: '/v1/cloud/conversation/messages', body: stored }, call)
        const meta = { attribution, sdk: { lang: 'javascript', version: packageVersion } }
        const body = { conversation: { messages: said, summary: null }, meta, session }
        await collector({ method: 'POST', path: '/v1/cloud/augmentation', body }, call)
        state.set('probe', shorten(turns.map(withSpeaker).join('\n'), MAX_PROBE_CHARACTERS))
      }
    },
    ready: stability.ready,
    search: ({ text, topK }, call) => recall(text, topK, call),
  }
}

/** A summary comes inside its fact, or beside the facts with its fact's id. */
function memoriesOf(reply: Recalled, showsSummaries: boolean): Memory[] {
  const hits = reply.facts.map((fact) => {
    const beside = (reply.summaries ?? []).filter(
      (summary) => fact.id && (summary.entity_fact_id ?? summary.fact_id) === fact.id,
    )
    const shown = showsSummaries ? [...(fact.summaries ?? []), ...beside] : []
    return {
      id: fact.id ?? undefined,
      text: fact.content,
      score: fact.rank_score ?? fact.similarity ?? undefined,
      passages: shown.flatMap(({ content }) => content ?? []),
    }
  })
  return withPassages('Summary', hits)
}
