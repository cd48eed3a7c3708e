import { z } from 'zod'
import { defineAdapter, optionOrEnv, pythonAdapter, UserError, withSpeaker } from '../src/kit.ts'
import {
  extractionModels,
  extractionOptions,
  MODEL_VARIABLES,
  reasoningEffortOf,
  versionWith,
} from './shared/options.ts'
import { builtInPython } from './shared/python.ts'

const graphitiOptions = extractionOptions.extend({
  url: z.url({ protocol: /^(?:rediss?|(?:bolt|neo4j)(?:\+s|\+ssc)?)$/ }).optional(),
  user: z.string().optional(),
  password: z.string().optional(),
  episode: z.enum(['session', 'turn']).default('session'),
  threshold: z.number().min(0).max(1).default(0),
})

export default defineAdapter({
  name: 'graphiti',
  about: {
    summary: 'Graphiti, a Python library: a temporal knowledge graph on FalkorDB or Neo4j',
    kind: 'self-hosted',
    env: {
      FALKORDB_URI: 'FalkorDB, such as redis://localhost:6379',
      NEO4J_URI: 'Or Neo4j, such as bolt://localhost:7687',
      NEO4J_USER: 'Neo4j user',
      NEO4J_PASSWORD: 'Neo4j password',
      MEMTRIAL_PYTHON: 'The interpreter that has the library',
      ...MODEL_VARIABLES,
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail: 'graphiti-core 0.31.2 on FalkorDB, with a scripted model; not Neo4j',
    },
  },
  traits: { dates: 'native', readiness: 'immediate', persistent: true, paidIngest: true },
  options: graphitiOptions,
  async create(options) {
    const database = databaseOf(options)
    const { llm, embedder } = extractionModels('graphiti', options)
    const python = await pythonAdapter({
      file: builtInPython('graphiti_store'),
      // Graphiti imports httpx without requiring it.
      install: ['graphiti-core[falkordb]==0.31.2', 'httpx'],
      options: {
        ...options,
        database,
        llm,
        embedder,
        reasoningEffort: reasoningEffortOf(llm.model),
      },
      env: { GRAPHITI_TELEMETRY_ENABLED: process.env.GRAPHITI_TELEMETRY_ENABLED ?? 'false' },
      render: (session) => ({
        ...session,
        turns: session.turns.map((turn) => ({ ...turn, text: withSpeaker(turn) })),
      }),
    })
    const version = versionWith(python.version, llm, embedder)
    return { version, sources: python.sources, open: python.open, close: python.close }
  },
})

function databaseOf({ url: given, user, password }: z.output<typeof graphitiOptions>): object {
  const url = optionOrEnv(given, 'FALKORDB_URI', 'NEO4J_URI')
  if (!url) {
    throw new UserError(
      'The graphiti adapter needs a graph database. Run: docker run -p 6379:6379 falkordb/falkordb, ' +
        'and set FALKORDB_URI=redis://localhost:6379. For Neo4j, set NEO4J_URI.',
    )
  }
  if (url.startsWith('redis')) return { kind: 'falkordb', url, user, password }
  return {
    kind: 'neo4j',
    url,
    user: optionOrEnv(user, 'NEO4J_USER'),
    password: optionOrEnv(password, 'NEO4J_PASSWORD'),
  }
}
