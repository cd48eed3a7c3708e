import { randomUUID } from 'node:crypto'

const POLLS_PER_JOB = 2

/** When every item was written, for reply fields that hold the server's own clock. */
export const WRITTEN_AT = '2030-01-01T00:00:00.000Z'

const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))

/**
 * What stands behind a test double: items `{ id, text, ...anything }` in named scopes.
 * Background work advances only when it is polled, so no test depends on a clock.
 */
export function createMemory() {
  const scopes = new Map()
  const jobs = new Map()
  const list = (scope) => scopes.get(scope) ?? []
  const pendingIn = (scope) =>
    [...jobs.values()].filter((job) => job.scope === scope && job.status === 'pending')

  const memory = {
    /** While true, new jobs fail. A synchronous route reads it and answers as its backend would. */
    failing: false,

    /** While true, `listWhileIndexing` finishes no job, as when extraction is slow to begin. */
    stalled: false,

    list,

    /** Every item of every scope. */
    all: () => [...scopes.values()].flat(),

    /** Makes items searchable at once, and returns them with their ids. */
    store(scope, items) {
      const stored = items.map((item) => ({ id: randomUUID(), ...item }))
      scopes.set(scope, [...list(scope), ...stored])
      return stored
    },

    /** Starts a job that stores the items once it has been polled enough. Returns the job's id. */
    enqueue(scope, items) {
      return memory.startJob(scope, () => memory.store(scope, items))
    },

    /** As `enqueue`, for other background work, such as a queued deletion. */
    startJob(scope, work) {
      const id = randomUUID()
      jobs.set(id, { id, scope, work, polls: 0, fails: memory.failing, status: 'pending' })
      return id
    },

    /** `pending`, `done` or `failed`; undefined for an unknown job. */
    poll(jobId) {
      const job = jobs.get(jobId)
      if (job?.status === 'pending' && ++job.polls >= POLLS_PER_JOB) finish(job)
      return job?.status
    },

    /** For a backend that reports on a whole scope: polls each open job and counts the outcomes. */
    pollScope(scope) {
      const statuses = [...jobs.values()]
        .filter((job) => job.scope === scope)
        .map((job) => memory.poll(job.id))
      const count = (status) => statuses.filter((other) => other === status).length
      return { pending: count('pending'), done: count('done'), failed: count('failed') }
    },

    /** For a backend with no signal: lists, then finishes one job, so the count keeps moving. */
    listWhileIndexing(scope) {
      const items = list(scope)
      const [next] = pendingIn(scope)
      if (next && !memory.stalled) finish(next)
      return items
    },

    /** Items that share a word with the query, best first, each with a `score` in (0, 1]. */
    search(scope, query, limit = Number.POSITIVE_INFINITY) {
      const asked = [...wordsOf(query)]
      const scored = list(scope).map((item) => {
        const words = wordsOf(item.text)
        return { ...item, score: asked.filter((word) => words.has(word)).length / asked.length }
      })
      return scored
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, limit)
    },

    /** Removes the given ids, or the whole scope. Returns how many items went. */
    remove(scope, ids?) {
      const before = list(scope)
      scopes.set(scope, ids ? before.filter(({ id }) => !ids.includes(id)) : [])
      return before.length - list(scope).length
    },
  }
  return memory
}

function finish(job) {
  job.status = job.fails ? 'failed' : 'done'
  if (!job.fails) job.work()
}

/** One page, by `offset`, by `page` (from 1) or `after` an item's id. */
export function pageOf(items, { size, page = 1, offset = (page - 1) * size, after = undefined }) {
  const start = after ? items.findIndex(({ id }) => id === after) + 1 : offset
  return {
    items: items.slice(start, start + size),
    total: items.length,
    pages: Math.ceil(items.length / size),
    hasMore: start + size < items.length,
  }
}
