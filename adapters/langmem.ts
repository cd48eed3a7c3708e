import { z } from 'zod'
import { defineAdapter, pythonAdapter } from '../src/kit.ts'
import { inFolders, storesFolder } from './shared/folder-store.ts'
import {
  extractionModels,
  extractionOptions,
  MODEL_VARIABLES,
  reasoningEffortOf,
  versionWith,
} from './shared/options.ts'
import { builtInPython, inText } from './shared/python.ts'

// LangMem embeds a session's last message whole, and OpenAI takes 8,192 tokens.
const MAX_TURN_CHARACTERS = 16_000

export default defineAdapter({
  name: 'langmem',
  about: {
    summary: 'LangMem, a Python library: a model extracts memories into a LangGraph store',
    kind: 'embedded',
    env: { MEMTRIAL_PYTHON: 'The interpreter that has the library', ...MODEL_VARIABLES },
    methods: ['list', 'clear'],
    verified: { against: 'real', detail: 'langmem 0.0.30, with a scripted model' },
  },
  traits: { dates: 'text', readiness: 'immediate', persistent: true, paidIngest: true },
  options: extractionOptions.extend({
    queryLimit: z.int().min(4).default(5),
    enableDeletes: z.boolean().default(false),
    folder: z.string().optional(),
  }),
  async create(options) {
    const { llm, embedder } = extractionModels('langmem', options)
    const python = await pythonAdapter({
      file: builtInPython('langmem_store'),
      // LangMem imports orjson without requiring it, and searches slowly without NumPy.
      install: ['langmem==0.0.30', 'orjson', 'numpy'],
      options: { ...options, llm, embedder, reasoningEffort: reasoningEffortOf(llm.model) },
      // LangMem takes whatever the assistant says for the agent's own words.
      render: inText(MAX_TURN_CHARACTERS),
    })
    return {
      version: versionWith(python.version, llm, embedder),
      sources: python.sources,
      open: inFolders(storesFolder('langmem', options.folder), python.open),
      close: python.close,
    }
  },
})
