import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { createHttp } from '../../../src/adapter/http.ts'
import { listen, sendJson } from '../../support/server.ts'

const POLL_MS = 2000
const TURNS_PER_MEMORY = 3

/**
 * A double of the cognition processor beside a real server. It writes what the processor's source
 * writes: indexed memories that cite their entries, and a profile with no index. It reads only the
 * conversations that memtrial starts after it, and only what users say.
 */
export async function startProcessor(baseUrl, adminKey) {
  const http = createHttp({ service: 'The server', baseUrl, headers: { 'x-api-key': adminKey } })
  const stop = new AbortController()
  const call = { signal: stop.signal, retries: 50 }
  const get = (path, query) => http({ method: 'GET', path, query, reply: z.any() }, call)
  const put = (user, type, memory) => {
    const body = { namespace: ['user', user, 'cognition.v1', type], ...memory }
    return http({ method: 'PUT', path: '/admin/v1/memories', body }, call)
  }
  const conversations = async () => (await get('/v1/admin/conversations', { limit: 1000 })).data
  const older = new Set((await conversations()).map(({ id }) => id))
  const cursors = new Map()

  async function extract({ id, ownerUserId }) {
    const query = { limit: 200, afterCursor: cursors.get(id) }
    const { data } = await get(`/v1/admin/conversations/${id}/entries`, query)
    const said = data.filter(({ content }) => content[0].role === 'USER')
    while (said.length > 0) {
      const cited = said.splice(0, TURNS_PER_MEMORY)
      const content = cited.map((entry) => entry.content[0].text).join(' ')
      const provenance = { conversation_id: id, entry_ids: cited.map((entry) => entry.id) }
      const memory = { key: randomUUID(), value: { content, provenance }, index: { content } }
      await put(ownerUserId, 'fact', memory)
    }
    if (data.length > 0) cursors.set(id, data.at(-1).id)
  }

  async function work() {
    for (; ; await sleep(POLL_MS, undefined, call)) {
      for (const conversation of await conversations()) {
        const isOurs = conversation.title?.startsWith('memtrial ') && !older.has(conversation.id)
        if (isOurs) await extract(conversation)
      }
    }
  }
  work().catch((error) => stop.signal.aborted || console.error('The processor failed:', error))

  const server = await listen(async (request, response) => {
    const user = request.url.split('/').at(-1)
    await put(user, 'profile_context', { key: 'latest', value: { content: 'The profile' } })
    sendJson(response, 200, { status: 'success' })
  })
  return {
    url: server.url,
    close() {
      stop.abort()
      return server.close()
    },
  }
}
