import { z } from 'zod'
import type { Call, Http, Scope, Store } from '../../src/kit.ts'
import { CallError, trackJobs, transcript } from '../../src/kit.ts'
import { metadataOf } from '../shared/origins.ts'
import { allPages, deleteAt } from '../shared/server.ts'
import {
  accepted,
  currentMemories,
  PAGE_SIZE,
  pagination,
  progress,
  resultsWith,
  type SupermemoryOptions,
  statusOf,
} from './shared.ts'

const listing = z.object({ memoryEntries: currentMemories, pagination })

export function openServerStore(http: Http, scope: Scope, options: SupermemoryOptions): Store {
  const containerTag = scope.id
  const results = resultsWith(options)
  const jobs = trackJobs(scope.state, async (id, call) =>
    statusOf(await http({ method: 'GET', path: `/v3/documents/${id}`, reply: progress }, call)),
  )
  let hasWritten = false

  function readPage(page: number, call: Call): Promise<z.output<typeof listing>> {
    const body = { containerTags: [containerTag], page, limit: PAGE_SIZE }
    const path = '/v4/memories/list'
    return http({ method: 'POST', path, body, reply: listing, idempotent: true }, call)
  }

  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const body = {
        content: transcript(session),
        containerTag,
        documentDate: session.time,
        metadata: metadataOf(session),
        dreaming: options.dreaming,
      }
      const path = '/v3/documents'
      jobs.track((await http({ method: 'POST', path, body, reply: accepted }, call)).id)
      hasWritten = true
    },
    async ready(call) {
      if (!(await jobs.ready(call))) return false
      // The server calls a document done even when its model failed.
      if (!hasWritten || (await readPage(1, call)).memoryEntries.length > 0) return true
      throw new CallError(
        'permanent',
        `Supermemory finished with no memory in ${containerTag}. Check that the server's model ` +
          'can call tools and that its embedding width is right.',
      )
    },
    search({ text, topK }, call) {
      const { search: searchMode, threshold, rerank, rewriteQuery } = options
      const settings = { searchMode, threshold, rerank, rewriteQuery, include: { documents: true } }
      const body = { q: text, containerTag, limit: topK, ...settings }
      const path = '/v4/search'
      return http({ method: 'POST', path, body, reply: results, idempotent: true }, call)
    },
    list: (call) =>
      allPages(async (page = 1) => {
        const { memoryEntries, pagination } = await readPage(page, call)
        return { items: memoryEntries, next: page < pagination.totalPages ? page + 1 : undefined }
      }),
    clear: (call) => deleteAt(http, `/v3/container-tags/${containerTag}`, call),
  }
}
