import { z } from 'zod'
import { type Http, type Scope, type Store, trackJobs, transcript } from '../../src/kit.ts'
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

const document = z.object({ system: progress })
const listing = z.object({ memories: currentMemories, pagination })

export function openCloudStore(http: Http, scope: Scope, options: SupermemoryOptions): Store {
  const namespace = `/ns/${scope.id}`
  const results = resultsWith(options)
  const jobs = trackJobs(scope.state, async (id, call) => {
    const path = `${namespace}/document/${id}`
    return statusOf((await http({ method: 'GET', path, reply: document }, call)).system)
  })
  return {
    async add(session, call) {
      if (session.turns.length === 0) return
      const body = {
        content: transcript(session),
        date: session.time,
        metadata: metadataOf(session),
        dreaming: options.dreaming,
      }
      const path = `${namespace}/document`
      jobs.track((await http({ method: 'POST', path, body, reply: accepted }, call)).id)
    },
    ready: jobs.ready,
    search({ text, topK }, call) {
      const body = {
        query: text,
        limit: topK,
        searchMode: options.search,
        threshold: options.threshold,
        rerank: options.rerank ? 'order' : 'none',
        rewriteQuery: options.rewriteQuery,
        include: { documents: true },
      }
      const path = `${namespace}/search`
      return http({ method: 'POST', path, body, reply: results, idempotent: true }, call)
    },
    list: (call) =>
      allPages(async (page = 1) => {
        const path = `${namespace}/list/memories`
        const query = { page, limit: PAGE_SIZE }
        const { memories, pagination } = await http(
          { method: 'POST', path, query, body: {}, reply: listing, idempotent: true },
          call,
        )
        return { items: memories, next: page < pagination.totalPages ? page + 1 : undefined }
      }),
    clear: (call) => deleteAt(http, namespace, call),
  }
}
