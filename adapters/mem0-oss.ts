import { join } from 'node:path'
import type { z } from 'zod'
import { defineAdapter, importPeer, type Memory, peerVersion, type Store } from '../src/kit.ts'
import { libraryOptions, results } from './mem0/shared.ts'
import { writesOf } from './mem0/writes.ts'
import { strictly, watchModels } from './mem0-oss/failures.ts'
import { closeFiles, type Mem0, type Mem0Module, setReasoningEffort } from './mem0-oss/sdk.ts'
import { inFolders, storesFolder } from './shared/folder-store.ts'
import {
  type Endpoint,
  extractionModels,
  MODEL_VARIABLES,
  reasoningEffortOf,
  versionWith,
} from './shared/options.ts'

const EVERYTHING = 1_000_000

export default defineAdapter({
  name: 'mem0-oss',
  about: {
    summary: 'Mem0’s open-source library for Node, in the process, on SQLite',
    kind: 'embedded',
    env: MODEL_VARIABLES,
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'mem0ai 3.3.1, with a scripted model' },
  },
  traits: { dates: 'text', readiness: 'immediate', persistent: true, paidIngest: true },
  options: libraryOptions,
  async create(options) {
    const { llm, embedder } = extractionModels('mem0-oss', options)
    const root = storesFolder('mem0-oss', options.folder)
    // Mem0 reads this on import.
    process.env.MEM0_TELEMETRY ??= 'false'
    process.env.MEM0_DIR ??= root
    const { Memory } = await importPeer<Mem0Module>('mem0ai/oss', 'mem0ai@3 better-sqlite3@12')
    return {
      version: versionWith(await peerVersion('mem0ai'), llm, embedder),
      open: inFolders(root, ({ id, keepIn }) => {
        const mem0 = new Memory({
          llm: provider(llm),
          embedder: provider(embedder),
          vectorStore: { provider: 'memory', config: { dbPath: join(keepIn, 'vectors.db') } },
          historyDbPath: join(keepIn, 'history.db'),
        })
        setReasoningEffort(mem0, reasoningEffortOf(llm.model))
        watchModels(mem0)
        return storeOf(mem0, id, options)
      }),
    }
  },
})

function provider({ model, baseUrl, apiKey }: Endpoint): object {
  return { provider: 'openai', config: { model, baseURL: baseUrl, apiKey } }
}

function storeOf(mem0: Mem0, userId: string, options: z.output<typeof libraryOptions>): Store {
  const { infer, threshold } = options
  const filters = { user_id: userId }
  return {
    async add(session) {
      for (const { messages, metadata, prompt } of writesOf(session, options)) {
        // This port takes no instructions with a call. A store's sessions come one at a time.
        mem0.customInstructions = prompt
        await strictly(() => mem0.add(messages, { userId, infer, metadata }))
      }
    },
    search: ({ text, topK }) => read(() => mem0.search(text, { filters, topK, threshold })),
    list: () => read(() => mem0.getAll({ filters, topK: EVERYTHING })),
    clear: () => closeFiles(mem0),
  }
}

async function read(work: () => Promise<unknown>): Promise<Memory[]> {
  return results.parse(await strictly(work))
}
