import { AsyncLocalStorage } from 'node:async_hooks'
import { z } from 'zod'
import { CallError, shorten } from '../../src/kit.ts'
import type { Mem0, Method } from './sdk.ts'

const MAX_QUOTED_CHARACTERS = 200

// Mem0 reads any other shape as "nothing to remember".
const extraction = z.union([
  z.object({ memory: z.array(z.object({ text: z.string() })) }),
  z.strictObject({}),
])

const failures = new AsyncLocalStorage<unknown[]>()

/** Mem0 logs a failed embedding or an unreadable extraction and goes on without those memories. */
export function watchModels({ llm, embedder }: Mem0): void {
  embedder.embed = watched(embedder.embed.bind(embedder))
  embedder.embedBatch = watched(embedder.embedBatch.bind(embedder))
  const generate = llm.generateResponse.bind(llm)
  llm.generateResponse = watched(async (...args) => readable(String(await generate(...args))))
}

/** Fails with the first failure of a watched model, whatever Mem0 made of it. */
export async function strictly<Result>(work: () => Promise<Result>): Promise<Result> {
  const seen: unknown[] = []
  const result = await failures.run(seen, work).catch((error) => Promise.reject(seen[0] ?? error))
  if (seen.length > 0) throw seen[0]
  return result
}

function watched(method: Method): Method {
  return (...args) =>
    method(...args).catch((error) => {
      failures.getStore()?.push(error)
      throw error
    })
}

function readable(reply: string): string {
  const json =
    /\{\s*"memory".*\}/s.exec(reply.split('</think>').at(-1) ?? '') ?? /\{.*\}/s.exec(reply)
  try {
    extraction.parse(JSON.parse(json?.[0] ?? ''))
    return reply
  } catch {
    const quoted = shorten(reply, MAX_QUOTED_CHARACTERS)
    throw new CallError(
      'transient',
      `Mem0's extraction model did not answer with JSON memories: ${quoted}`,
    )
  }
}
