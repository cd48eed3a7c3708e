import { z } from 'zod'
import { KEY, pageOf, reply } from '../kit/index.ts'

const STATUS = { pending: 'running', done: 'completed', failed: 'failed' }

const ok = (result, more = {}) => ({ status: 'ok', result, ...more })
const notFound = reply(404, { status: 'error', error: { code: 'NOT_FOUND', message: 'Not found' } })
const rootOf = ({ headers }) => `viking://user/${headers['x-openviking-user']}/memories`
const uri = z.string().startsWith('viking://user/')

/** `quirks.authMode` is what the health route reports; `quirks.unreadable` drops inline texts. */
export function openVikingWith({ authMode = 'trusted', unreadable = false } = {}) {
  return (memory) => {
    const sessions = new Map()
    const tasks = new Map()
    const inSession = (route) => ({
      ...route,
      handle: (request) =>
        sessions.has(request.params.id)
          ? route.handle(request, sessions.get(request.params.id))
          : notFound,
    })

    function entriesOf(root, folder) {
      const files = memory.list(root).map((item) => item.uri)
      const inside = [...files, ...(files.length > 0 ? [`${root}/soul.md`] : [])]
        .filter((file) => file.startsWith(`${folder}/`))
        .map((file) => `${folder}/${file.slice(folder.length + 1).split('/')[0]}`)
      return [...new Set(inside)].map((uri) => ({ uri, isDir: !uri.endsWith('.md') }))
    }

    const routes = {
      'GET /health': { handle: () => ({ status: 'ok', version: '0.5.2', auth_mode: authMode }) },
      'POST /api/v1/sessions': {
        body: z.strictObject({ session_id: z.string() }),
        handle({ body }) {
          sessions.set(body.session_id, [])
          return ok(body)
        },
      },
      'POST /api/v1/sessions/{id}/messages/batch': inSession({
        body: z.strictObject({
          messages: z
            .array(
              z.strictObject({
                role: z.enum(['user', 'assistant']),
                content: z.string(),
                created_at: z.iso.datetime({ offset: true }).optional(),
              }),
            )
            .max(100),
        }),
        handle: ({ body }, messages) => ok({ message_count: messages.push(...body.messages) }),
      }),
      'POST /api/v1/sessions/{id}/commit': inSession({
        body: z.strictObject({ keep_recent_count: z.literal(0) }),
        handle(request, messages) {
          const root = rootOf(request)
          if (messages.length === 0) return ok({ status: 'skipped', task_id: null })
          if (tasks.get(root)) throw new Error('the previous commit was not waited for')
          // The server's templates forbid a memory that rests on the assistant's words alone.
          const said = messages.filter(({ role }) => role === 'user')
          const events = said.map(({ content, created_at = 'undated' }, index) => ({
            uri: `${root}/events/2023/05/08/${request.params.id}-${index}.md`,
            text: `# ${created_at}\n${content}`,
          }))
          tasks.set(root, memory.enqueue(root, events))
          return ok({ status: 'accepted', task_id: tasks.get(root) })
        },
      }),
      'DELETE /api/v1/sessions/{id}': inSession({
        handle: ({ params }) => ok({ deleted: sessions.delete(params.id) }),
      }),
      'GET /api/v1/tasks/{id}': {
        handle(request) {
          const status = STATUS[memory.poll(request.params.id)]
          if (status !== 'running') tasks.delete(rootOf(request))
          return ok({ status, error: status === 'failed' ? 'The model failed' : null })
        },
      },
      'POST /api/v1/search/find': {
        body: z.strictObject({
          query: z.string(),
          target_uri: uri,
          context_type: z.literal('memory'),
          level: z.tuple([z.literal(2)]),
          limit: z.int().min(1),
          score_threshold: z.number().default(0.1),
          read_content: z.literal(true),
        }),
        handle({ body }) {
          const memories = memory
            .search(body.target_uri, body.query, body.limit)
            .filter(({ score }) => score > body.score_threshold)
            .map(({ uri, score, text }) => ({ uri, score, content: unreadable ? undefined : text }))
          return ok({ memories, resources: [], skills: [], total: memories.length })
        },
      },
      'GET /api/v1/content/read': {
        query: z.strictObject({ uri }),
        handle: ({ query }) =>
          ok(memory.all().find((item) => item.uri === query.uri)?.text ?? 'Be helpful.'),
      },
      'GET /api/v1/fs/ls': {
        query: z.strictObject({
          uri,
          output: z.literal('original'),
          limit: z.coerce.number(),
          offset: z.coerce.number(),
        }),
        handle(request) {
          const { uri, limit: size, offset } = request.query
          const page = pageOf(entriesOf(rootOf(request), uri), { size, offset })
          return page.total > 0 ? ok(page.items, { has_more: page.hasMore }) : notFound
        },
      },
      'DELETE /api/v1/fs': {
        query: z.strictObject({ uri, recursive: z.literal('true') }),
        handle: ({ query }) => (memory.remove(query.uri) > 0 ? ok(query) : notFound),
      },
    }
    return { auth: { 'x-api-key': KEY, 'x-openviking-account': 'memtrial' }, routes }
  }
}

export const openViking = openVikingWith()
