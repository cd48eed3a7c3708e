import { z } from 'zod'
import type { Call, Http, Memory, Scope, Session, Store } from '../../src/kit.ts'
import { CallError, transcript } from '../../src/kit.ts'
import { originIn, trackOrigins } from '../shared/origins.ts'
import { allPages, assignedId, deleteAt } from '../shared/server.ts'
import { archiveOf, openArchive, passage, post } from './archive.ts'

const PAGE_SIZE = 100
const NORMAL_STOPS = ['end_turn', 'tool_rule', 'no_tool_call']

interface AgentOptions {
  model?: string
  embedding?: string
  instructions?: string
}

const block = z.object({ value: z.string() })
const response = z.object({ stop_reason: z.object({ stop_reason: z.string() }) })

/** The block and the archive are made apart from the agent, so that `clear` knows their ids. */
export function openAgent(http: Http, scope: Scope, options: AgentOptions): Store {
  const archive = archiveOf(http, scope, options.embedding)
  const origins = trackOrigins(scope.state)
  const passages = openArchive(http, archive, origins)
  const coreBlock = assignedId(scope.state, 'block', (call) =>
    post(http, '/v1/blocks/', { label: 'human', value: '' }, call),
  )
  const agent = assignedId(scope.state, 'agent', async (call) => {
    const body = {
      name: scope.id,
      model: options.model,
      embedding: options.embedding,
      system: options.instructions,
      block_ids: [await coreBlock.ensure(call)],
      tools: ['archival_memory_insert', 'archival_memory_search'],
    }
    return post(http, '/v1/agents/', body, call)
  })

  async function agentPath(call: Call): Promise<string> {
    const isNew = !agent.get()
    const path = `/v1/agents/${await agent.ensure(call)}`
    if (isNew) {
      const attach = `${path}/archives/attach/${await archive.ensure(call)}`
      await http({ method: 'PATCH', path: attach }, call)
    }
    return path
  }

  async function coreMemory(call: Call): Promise<Memory[]> {
    const id = coreBlock.get()
    if (!id) return []
    const { value } = await http({ method: 'GET', path: `/v1/blocks/${id}`, reply: block }, call)
    return value.trim() ? [{ id, text: value }] : []
  }

  function listArchived(start: string | undefined, call: Call): Promise<Memory[]> {
    const path = `/v1/agents/${agent.get()}/archival-memory`
    return allPages<Memory, string>(async (after = start) => {
      const query = { limit: PAGE_SIZE, ascending: true, after }
      const items = await http({ method: 'GET', path, query, reply: z.array(passage) }, call)
      return { items, next: items.at(-1)?.id }
    })
  }

  /** What the agent has archived since the session before came from this one. */
  async function noteArchived(session: Session, call: Call): Promise<void> {
    const added = await listArchived(
      scope.state.get<string | null>('lastPassage') ?? undefined,
      call,
    )
    origins.note(added.map(({ id }) => [String(id), originIn(session)]))
    if (added.length > 0) scope.state.set('lastPassage', added.at(-1)?.id)
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const path = `${await agentPath(call)}/messages`
      const body = { messages: [{ role: 'user', content: transcript(session) }] }
      const reply = await http({ method: 'POST', path, body, reply: response }, call)
      const reason = reply.stop_reason.stop_reason
      if (NORMAL_STOPS.includes(reason)) return noteArchived(session, call)
      const kind = reason === 'insufficient_credits' ? 'fatal' : 'permanent'
      throw new CallError(kind, `The Letta agent stopped before it had read a session: ${reason}`)
    },
    async search(query, call) {
      const found = await Promise.all([coreMemory(call), passages.search(query, call)])
      return found.flat().slice(0, query.topK)
    },
    async list(call) {
      if (!agent.get()) return []
      const archived = origins.trace(await listArchived(undefined, call))
      return [...(await coreMemory(call)), ...archived]
    },
    async clear(call) {
      await agent.release((id) => deleteAt(http, `/v1/agents/${id}`, call))
      await coreBlock.release((id) => deleteAt(http, `/v1/blocks/${id}`, call))
      await passages.clear(call)
      scope.state.set('lastPassage', null)
    },
  }
}
