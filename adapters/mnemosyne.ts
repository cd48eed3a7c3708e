import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import type { Downloads, Session } from '../src/kit.ts'
import { defineAdapter, pythonAdapter, splitLongTurns, withDate, withSpeaker } from '../src/kit.ts'
import { inFolders, storesFolder } from './shared/folder-store.ts'
import {
  DEFAULT_EMBEDDER,
  embedderOptions,
  endpointOf,
  isLocal,
  MODEL_VARIABLES,
  modelsFolder,
} from './shared/options.ts'
import { builtInPython } from './shared/python.ts'

// Mnemosyne deletes working memories beyond 10,000 rows or 168 hours.
const NEVER_TRIM = { MNEMOSYNE_WM_MAX_ITEMS: '100000000', MNEMOSYNE_WM_TTL_HOURS: '876000' }

const mnemosyneOptions = z.strictObject({
  mode: z.enum(['hybrid', 'keyword']).default('hybrid'),
  embedder: embedderOptions,
  dimensions: z.int().positive().optional(),
  maxCharacters: z.int().min(100).default(1000),
  folder: z.string().optional(),
})

type Options = z.output<typeof mnemosyneOptions>

export default defineAdapter({
  name: 'mnemosyne',
  about: {
    summary: 'Mnemosyne, a Python library: keyword and vector search over turns in SQLite',
    kind: 'embedded',
    env: { MEMTRIAL_PYTHON: 'The interpreter that has the library', ...MODEL_VARIABLES },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'mnemosyne-memory 3.15.1, by keyword and with an embedding endpoint; not its default local model',
    },
  },
  traits: { dates: 'text', readiness: 'immediate', persistent: true, concurrency: 1 },
  options: mnemosyneOptions,
  async create(options, downloads) {
    const isHybrid = options.mode === 'hybrid'
    const embedding = embeddingVariables(options, downloads)
    // On import it writes a database and a config file, by default among the user's own.
    const home = mkdtempSync(join(tmpdir(), 'memtrial-mnemosyne-'))
    const removeHome = (): void => rmSync(home, { recursive: true, force: true, maxRetries: 3 })
    const python = await pythonAdapter({
      file: builtInPython('mnemosyne_store'),
      install: 'mnemosyne-memory[embeddings]==3.15.1',
      options: { mode: options.mode },
      env: { HERMES_HOME: home, MNEMOSYNE_DATA_DIR: home, ...NEVER_TRIM, ...embedding },
      render: (session) => inText(session, options.maxCharacters),
    }).catch((error) => {
      removeHome()
      throw error
    })
    return {
      version: python.version,
      traits: { paidIngest: isHybrid && !isLocal(options.embedder) },
      sources: python.sources,
      open: inFolders(storesFolder('mnemosyne', options.folder), python.open),
      async close(call) {
        await Promise.resolve(python.close?.(call)).finally(removeHome)
      },
    }
  },
})

function inText(session: Session, maxCharacters: number): Session {
  const turns = splitLongTurns(session.turns, maxCharacters)
  return {
    ...session,
    turns: turns.map((turn) => ({ ...turn, text: withDate(withSpeaker(turn), session) })),
  }
}

function embeddingVariables(
  options: Options,
  downloads: Downloads,
): Record<string, string | undefined> {
  if (options.mode === 'keyword') return { MNEMOSYNE_NO_EMBEDDINGS: '1' }
  // Without a URL, Mnemosyne sends OPENAI_API_KEY to OpenRouter. An empty key prevents that.
  const { model, baseUrl, apiKey } = isLocal(options.embedder)
    ? { model: options.embedder.model, baseUrl: undefined, apiKey: '' }
    : endpointOf('mnemosyne', options.embedder, DEFAULT_EMBEDDER)
  return {
    MNEMOSYNE_EMBEDDING_MODEL: model,
    MNEMOSYNE_EMBEDDING_API_URL: baseUrl,
    MNEMOSYNE_EMBEDDING_API_KEY: apiKey,
    MNEMOSYNE_EMBEDDINGS_VIA_API: baseUrl && '1',
    MNEMOSYNE_EMBEDDING_DIM: options.dimensions?.toString(),
    MNEMOSYNE_FASTEMBED_CACHE_DIR: modelsFolder(downloads),
    ...(downloads.offline && { HF_HUB_OFFLINE: '1' }),
  }
}
