import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { type Call, CallError, type Http } from '../../src/kit.ts'
import { deleteAt } from '../shared/server.ts'
import type { Message, Write } from './writes.ts'

/** A fact that any working extractor keeps. */
const CONTROL: Message = { role: 'user', content: 'Please remember: I am allergic to walnuts.' }
const CONTROL_WORD = /walnut/i

const added = z
  .object({ results: z.array(z.object({ id: z.string(), memory: z.string() })) })
  .transform(({ results }) => results)

type Added = z.output<typeof added>

/**
 * The server answers alike, with no memories, when there was nothing new to remember and when its
 * model's reply was cut or the memories could not be embedded. A control tells the two apart.
 */
export async function extract(http: Http, userId: string, write: Write, call: Call): Promise<void> {
  if ((await post(http, { ...write, user_id: userId }, call)).length > 0) return
  const found = await tryWithControl(http, write.messages, call)
  if (found.length > 0) {
    // Either the store knows these facts already, or the first try failed by chance.
    const hasFacts = found.some(({ memory }) => !CONTROL_WORD.test(memory))
    if (hasFacts) await post(http, { ...write, user_id: userId }, call)
    return
  }
  const { messages } = write
  if (messages.length === 1) {
    throw new CallError(
      'transient',
      'The Mem0 server reported success and stored nothing, even of a plain fact. Its log tells ' +
        'why. If its model’s reply was cut, raise the server’s llm.config.max_tokens, or lower ' +
        'the option maxCharacters. Otherwise check its embedder.',
    )
  }
  // Fewer messages need a shorter reply.
  const middle = Math.ceil(messages.length / 2)
  for (const half of [messages.slice(0, middle), messages.slice(middle)]) {
    await extract(http, userId, { ...write, messages: half }, call)
  }
}

/** Under a user of its own, so that the control never reaches the store or its message history. */
async function tryWithControl(http: Http, messages: Message[], call: Call): Promise<Added> {
  const body = { messages: [...messages, CONTROL], user_id: `control-${randomUUID()}` }
  const found = await post(http, body, call)
  for (const { id } of found) await deleteAt(http, `/memories/${id}`, call)
  return found
}

function post(http: Http, body: object, call: Call): Promise<Added> {
  return http({ method: 'POST', path: '/memories', body, reply: added }, call)
}
