import { z } from 'zod'
import type { Memory, Session, Store } from '../src/kit.ts'
import {
  defineAdapter,
  importPeer,
  peerVersion,
  splitLongTurns,
  withDate,
  withSpeaker,
} from '../src/kit.ts'
import { createEmbedder, type Embedder } from './lancedb/embedder.ts'
import type { Hit, LanceDb, Row } from './lancedb/sdk.ts'
import { inFolders, storesFolder } from './shared/folder-store.ts'
import { embedderOptions, isLocal, MODEL_VARIABLES, versionWith } from './shared/options.ts'

const PACKAGE = '@lancedb/lancedb'
const TABLE = 'turns'

const lancedbOptions = z.strictObject({
  mode: z.enum(['hybrid', 'vector', 'keyword']).default('hybrid'),
  embedder: embedderOptions,
  maxCharacters: z.int().min(100).default(1000),
  folder: z.string().optional(),
})

type Options = z.output<typeof lancedbOptions>

export default defineAdapter({
  name: 'lancedb',
  about: {
    summary: 'LanceDB in the process: vector, keyword or hybrid search over turns',
    kind: 'embedded',
    env: MODEL_VARIABLES,
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail: '@lancedb/lancedb 0.37.1, with the local model and a scripted endpoint',
    },
  },
  traits: { dates: 'native', readiness: 'immediate', persistent: true },
  options: lancedbOptions,
  async create(options, downloads) {
    // Later versions need Node 22.
    const lance = await importPeer<LanceDb>(PACKAGE, `${PACKAGE}@0.37 apache-arrow@18`)
    const embedder =
      options.mode === 'keyword' ? undefined : await createEmbedder(options.embedder, downloads)
    return {
      version: versionWith(await peerVersion(PACKAGE), ...(embedder ? [embedder] : [])),
      traits: { paidIngest: embedder !== undefined && !isLocal(options.embedder) },
      open: inFolders(storesFolder('lancedb', options.folder), ({ keepIn }) =>
        openTable(lance, keepIn, embedder, options),
      ),
    }
  },
})

async function openTable(
  lance: LanceDb,
  folder: string,
  embedder: Embedder | undefined,
  { mode, maxCharacters }: Options,
): Promise<Store> {
  const database = await lance.connect(folder)
  const fusion = await lance.rerankers.RRFReranker.create()
  let table = (await database.tableNames()).length > 0 ? await database.openTable(TABLE) : undefined
  return {
    async add(session, call) {
      const rows = rowsOf(session, maxCharacters)
      if (rows.length === 0) return
      const texts = rows.map(({ indexed }) => indexed)
      const vectors = await embedder?.embed(texts, call)
      const filled = vectors ? rows.map((row, index) => ({ ...row, vector: vectors[index] })) : rows
      if (table) await table.add(filled)
      else table = await database.createTable(TABLE, filled)
    },
    async flush() {
      await table?.optimize({ cleanupOlderThan: new Date() })
      // Built in every mode, so that a kept store can be searched in another.
      await table?.createIndex('indexed', { config: lance.Index.fts(), replace: true })
    },
    async search({ text, topK }, call) {
      if (!table) return []
      const [vector] = (await embedder?.embed([text], call)) ?? []
      let search = table.query()
      if (vector) search = search.nearestTo(vector).distanceType('cosine')
      if (mode !== 'vector') search = search.fullTextSearch(new lance.MatchQuery(text, 'indexed'))
      if (mode === 'hybrid') search = search.rerank(fusion)
      return (await search.limit(topK).toArray()).map(memoryOf)
    },
    async list() {
      const all = table?.query().limit(await table.countRows())
      return ((await all?.toArray()) ?? []).map(memoryOf)
    },
    close() {
      table?.close()
      database.close()
    },
  }
}

function rowsOf(session: Session, maxCharacters: number): Row[] {
  return splitLongTurns(session.turns, maxCharacters).map((turn, index) => ({
    id: `${session.id}-${index}`,
    indexed: withDate(withSpeaker(turn), session),
    text: withSpeaker(turn),
    time: session.time ?? '',
    sessionId: session.id,
    turnId: turn.id,
  }))
}

function memoryOf(hit: Hit): Memory {
  const similarity = hit._distance === undefined ? undefined : 1 - hit._distance
  return {
    id: hit.id,
    text: hit.text,
    time: hit.time || undefined,
    score: hit._relevance_score ?? hit._score ?? similarity,
    turnIds: [hit.turnId],
    sessionId: hit.sessionId,
  }
}
