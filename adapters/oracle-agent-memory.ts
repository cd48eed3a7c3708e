import { z } from 'zod'
import { defineAdapter, pythonAdapter, requireEnv } from '../src/kit.ts'
import {
  extractionModels,
  extractionOptions,
  MODEL_VARIABLES,
  reasoningEffortOf,
  versionWith,
} from './shared/options.ts'
import { builtInPython, inText } from './shared/python.ts'

const NAME = 'oracle-agent-memory'
// Of a very long message the extractor would see only a shortened copy.
const MAX_TURN_CHARACTERS = 8000

export default defineAdapter({
  name: NAME,
  about: {
    summary: 'Oracle AI Agent Memory, a Python library on Oracle AI Database',
    kind: 'hosted',
    env: {
      ORACLE_MEMORY_DB_USER: 'A database user who may create tables',
      ORACLE_MEMORY_DB_PASSWORD: 'That user’s password',
      ORACLE_MEMORY_DB_CONNECT_STRING: 'The database, such as localhost:1521/FREEPDB1',
      MEMTRIAL_PYTHON: 'The interpreter that has the library',
      ...MODEL_VARIABLES,
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'contract',
      detail:
        'oracleagentmemory 26.8.0 with a scripted model and a test double for its database ' +
        'store; not a live database.',
    },
    experimental: 'Its database store, and so the largest k, has not been run.',
  },
  traits: { dates: 'native', readiness: 'immediate', persistent: true, paidIngest: true },
  options: extractionOptions.extend({
    user: z.string().optional(),
    password: z.string().optional(),
    connectString: z.string().optional(),
    storeId: z
      .string()
      .regex(/^[a-z]\w{0,15}$/i, 'expected a letter, then up to 15 letters, digits or underscores')
      .default('memtrial'),
    extract: z.boolean().default(true),
    recordTypes: z.array(z.string()).min(1).optional(),
  }),
  async create(options) {
    const database = {
      user: requireEnv(NAME, options.user, 'ORACLE_MEMORY_DB_USER'),
      password: requireEnv(NAME, options.password, 'ORACLE_MEMORY_DB_PASSWORD'),
      dsn: requireEnv(NAME, options.connectString, 'ORACLE_MEMORY_DB_CONNECT_STRING'),
    }
    const { llm, embedder } = extractionModels(NAME, options)
    const python = await pythonAdapter({
      file: builtInPython('oracle_agent_memory_store'),
      install: 'oracleagentmemory==26.8.0',
      options: {
        ...options,
        database,
        llm,
        embedder,
        reasoningEffort: reasoningEffortOf(llm.model),
      },
      // LiteLLM would download a price list on import.
      env: { LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
      render: inText(MAX_TURN_CHARACTERS),
    })
    const models = options.extract ? [llm, embedder] : [embedder]
    return { ...python, version: versionWith(python.version, ...models) }
  },
})
