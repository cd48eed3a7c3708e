import { z } from 'zod'
import type { Adapter, Call, Http, Scope, Store } from '../../src/kit.ts'
import { CallError, createHttp, optionOrEnv } from '../../src/kit.ts'
import { extract } from './extraction.ts'
import { type Mem0Options, results } from './shared.ts'
import { writesOf } from './writes.ts'

const MAX_LISTED = 1000

const config = z.object({ custom_instructions: z.string().nullish() })

export function server(options: Mem0Options): Omit<Adapter, 'name'> {
  const apiKey = optionOrEnv(options.apiKey, 'MEM0_API_KEY')
  const http = createHttp({
    service: 'Mem0',
    baseUrl: optionOrEnv(options.baseUrl, 'MEM0_BASE_URL') ?? 'http://localhost:8888',
    headers: apiKey ? { 'x-api-key': apiKey } : {},
    keyCure: 'Check MEM0_API_KEY. Deleting needs a key with the admin role.',
  })
  return {
    version: 'REST server',
    traits: { dates: 'text', readiness: 'immediate', maxTopK: undefined },
    open: (scope) => openStore(http, scope, options),
  }
}

function openStore(http: Http, scope: Scope, options: Mem0Options): Store {
  const filters = { user_id: scope.id }
  return {
    async add(session, call) {
      const { infer, maxCharacters } = options
      const instructions = options.instructions ?? (await ownInstructions(http, call))
      for (const write of writesOf(session, { infer, maxCharacters, instructions })) {
        if (infer) await extract(http, scope.id, write, call)
        else
          await http(
            { method: 'POST', path: '/memories', body: { ...write, ...filters, infer } },
            call,
          )
      }
    },
    search({ text, topK }, call) {
      const body = { query: text, filters, top_k: topK, threshold: options.threshold }
      return http({ method: 'POST', path: '/search', body, reply: results, idempotent: true }, call)
    },
    async list(call) {
      const query = { ...filters, top_k: MAX_LISTED }
      const listed = await http({ method: 'GET', path: '/memories', query, reply: results }, call)
      if (listed.length < MAX_LISTED) return listed
      throw new CallError(
        'permanent',
        `The Mem0 server lists at most ${MAX_LISTED} memories, so this listing would be cut short.`,
      )
    },
    clear: (call) => http({ method: 'DELETE', path: '/memories', query: filters }, call),
  }
}

/** A write's own instructions replace those that the server is set up with, so it repeats them. */
async function ownInstructions(http: Http, call: Call): Promise<string | undefined> {
  const onStatus = { 403: {}, 404: {} }
  const reply = await http({ method: 'GET', path: '/configure', reply: config, onStatus }, call)
  return reply.custom_instructions ?? undefined
}
