import { defineAdapter, pythonAdapter } from '../src/kit.ts'
import { libraryOptions } from './mem0/shared.ts'
import { writesOf } from './mem0/writes.ts'
import { inFolders, storesFolder } from './shared/folder-store.ts'
import {
  extractionModels,
  MODEL_VARIABLES,
  modelsFolder,
  reasoningEffortOf,
  versionWith,
} from './shared/options.ts'
import { builtInPython } from './shared/python.ts'

export default defineAdapter({
  name: 'mem0-python',
  about: {
    summary: 'Mem0’s open-source library for Python, on Qdrant’s local files',
    kind: 'embedded',
    env: { MEMTRIAL_PYTHON: 'The interpreter that has the library', ...MODEL_VARIABLES },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail: 'mem0ai 2.2.1, with a scripted model; not its optional keyword search',
    },
  },
  traits: { dates: 'text', readiness: 'immediate', persistent: true, paidIngest: true },
  options: libraryOptions,
  async create(options, downloads) {
    const { llm, embedder } = extractionModels('mem0-python', options)
    const root = storesFolder('mem0-python', options.folder)
    const python = await pythonAdapter({
      file: builtInPython('mem0_store'),
      install: 'mem0ai==2.2.1',
      options: { ...options, llm, embedder, reasoningEffort: reasoningEffortOf(llm.model) },
      env: {
        MEM0_TELEMETRY: process.env.MEM0_TELEMETRY ?? 'false',
        MEM0_DIR: process.env.MEM0_DIR ?? root,
        // With this key Mem0 would call OpenRouter, whatever address it was given.
        OPENROUTER_API_KEY: '',
        FASTEMBED_CACHE_PATH: process.env.FASTEMBED_CACHE_PATH ?? modelsFolder(downloads),
        ...(downloads.offline && { HF_HUB_OFFLINE: '1' }),
      },
      render: (session) => ({ ...session, turns: [], writes: writesOf(session, options) }),
    })
    return {
      version: versionWith(python.version, llm, embedder),
      sources: python.sources,
      open: inFolders(root, python.open),
      close: python.close,
    }
  },
})
