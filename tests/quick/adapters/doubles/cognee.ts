import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { KEY, reply } from '../kit/index.ts'

const STATUS = { pending: 'STARTED', done: 'COMPLETED', failed: 'ERRORED' }
const LOGIN = '/api/v1/auth/login'
const TOKEN = 'a-token'

const datasetIds = z.tuple([z.uuid()])

const auth = ({ path, headers }) =>
  [LOGIN, '/health'].includes(path) ||
  headers['x-api-key'] === KEY ||
  headers.authorization === `Bearer ${TOKEN}`

/** `quirks.mixed` is a server without access control; `quirks.searchError` fails within a 200. */
export function cogneeWith(quirks = {}) {
  return (memory) => {
    const datasets = new Map()

    function search({ query, datasetIds: [id], searchType, topK, onlyContext }) {
      const chunks = memory.search(id, query, topK)
      const context = chunks.map(({ text }) => text).join('\n')
      const answer = onlyContext ? null : [`An answer to: ${query}`]
      return {
        ...(!quirks.mixed && { dataset_id: id, error: quirks.searchError }),
        context_result: context,
        text_result: searchType.endsWith('_COMPLETION') ? answer : chunks,
      }
    }

    const routes = {
      'GET /health': { handle: () => ({ status: 'ready', version: '1.6.5' }) },
      [`POST ${LOGIN}`]: {
        body: z.strictObject({ username: z.email(), password: z.string() }),
        handle: ({ body }) =>
          body.password === KEY
            ? { access_token: TOKEN, token_type: 'bearer' }
            : reply(400, { detail: 'LOGIN_BAD_CREDENTIALS' }),
      },
      'POST /api/v1/datasets': {
        body: z.strictObject({ name: z.string().regex(/^[^ .]+$/) }),
        handle({ body }) {
          const id = randomUUID()
          datasets.set(id, { uploads: [] })
          return { id, ...body }
        },
      },
      'POST /api/v1/add': {
        body: z.strictObject({ datasetId: z.uuid(), data: z.object({ text: z.string() }) }),
        handle({ body }) {
          datasets.get(body.datasetId).uploads.push(body.data.text)
          return { status: 'PipelineRunCompleted' }
        },
      },
      'POST /api/v1/cognify': {
        body: z.strictObject({
          datasetIds,
          runInBackground: z.literal(true),
          customPrompt: z.string().optional(),
          chunkSize: z.int().optional(),
        }),
        handle({ body }) {
          const [id] = body.datasetIds
          const dataset = datasets.get(id)
          const lines = dataset.uploads.splice(0).flatMap((upload) => upload.split('\n'))
          const chunks = lines.map((text) => ({ text }))
          dataset.build = memory.enqueue(id, chunks)
          return { [id]: { status: 'PipelineRunStarted' } }
        },
      },
      'GET /api/v1/datasets/status': {
        query: z.strictObject({ dataset: z.uuid() }),
        handle: ({ query: { dataset: id } }) => ({
          [id]: `DATASET_PROCESSING_${STATUS[memory.poll(datasets.get(id).build)]}`,
        }),
      },
      'POST /api/v1/search': {
        body: z.strictObject({
          query: z.string(),
          datasetIds,
          searchType: z.string(),
          topK: z.int().min(1),
          onlyContext: z.boolean(),
          verbose: z.literal(true),
          sessionId: z.string(),
        }),
        handle: ({ body }) => [search(body)],
      },
      'DELETE /api/v1/datasets/{id}': {
        handle({ params: { id } }) {
          memory.remove(id)
          return datasets.delete(id) ? null : reply(404, { message: 'Dataset not found' })
        },
      },
    }
    return { auth, routes }
  }
}

export const cognee = cogneeWith()
