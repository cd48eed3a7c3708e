import { z } from 'zod'
import { type Call, type Scope, type Store, UserError } from '../../src/kit.ts'
import { assignedId } from '../shared/server.ts'
import type { Cognition } from './cognition.ts'
import { type Conversation, conversationOf } from './conversation.ts'
import type { Options } from './options.ts'
import type { User } from './users.ts'

const identified = z.object({ id: z.string() })
const conversations = z.object({ data: z.array(identified).nullish() })

export function openStore(
  scope: Scope,
  user: User,
  cognition: Cognition | undefined,
  options: Options,
): Store {
  const path = '/v1/conversations'

  async function refuseUnlessEmpty(call: Call): Promise<void> {
    const query = { limit: 1 }
    const { data } = await user.http({ method: 'GET', path, query, reply: conversations }, call)
    if (!data?.length && !(await cognition?.list(call))?.length) return
    throw new UserError(
      `memory-service already holds data of the user "${user.id}", and nothing was added to it. ` +
        'Change userIdFormat, set runSuffix: true, or `memtrial clear` the run that left the data.',
    )
  }

  const conversation = assignedId(scope.state, 'conversation', async (call) => {
    await user.enrol(call)
    if (!options.runSuffix) await refuseUnlessEmpty(call)
    const body = { title: `memtrial ${scope.id}` }
    return (await user.http({ method: 'POST', path, body, reply: identified }, call)).id
  })

  let turns: Conversation | undefined
  const turnsOf = (id: string): Conversation => (turns ??= conversationOf(id, user, scope, options))

  /** Undefined until the first write: the user may not even exist. */
  function source(): Cognition | Conversation | undefined {
    const id = conversation.get()
    return id === undefined ? undefined : (cognition ?? turnsOf(id))
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const id = await conversation.ensure(call)
      const entryIds = await turnsOf(id).append(session, call)
      cognition?.restart(entryIds)
    },
    ready: (call) => source()?.ready(call) ?? true,
    search: (query, call) => source()?.search(query, call) ?? [],
    list: (call) => source()?.list(call) ?? [],
    async clear(call) {
      await conversation.release(async (id) => {
        // The server has no call that deletes one conversation.
        const body = { archived: true }
        const onStatus = { 404: undefined }
        await user.http({ method: 'PATCH', path: `${path}/${id}`, body, onStatus }, call)
        await cognition?.clear(call)
      })
      turns = undefined
      await user.release(call)
    },
  }
}
