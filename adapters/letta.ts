import { z } from 'zod'
import { createHttp, defineAdapter, optionOrEnv, requireEnv } from '../src/kit.ts'
import { openAgent } from './letta/agent.ts'
import { archiveOf, openArchive } from './letta/archive.ts'
import { trackOrigins } from './shared/origins.ts'

const lettaOptions = z
  .strictObject({
    apiKey: z.string().optional(),
    baseUrl: z.url().optional(),
    mode: z.enum(['archival', 'agent']).default('archival'),
    model: z.string().optional(),
    embedding: z.string().optional(),
    instructions: z.string().optional(),
  })
  .refine(({ mode, model }) => mode === 'archival' || model, {
    path: ['model'],
    message: 'mode "agent" needs a model handle, such as "openai/gpt-6-luna"',
  })

export default defineAdapter({
  name: 'letta',
  about: {
    summary: 'Letta API: archival passages, or an agent that decides what to keep',
    kind: 'hosted',
    env: {
      LETTA_API_KEY: 'API key',
      LETTA_BASE_URL: 'Another address (https://api.letta.com)',
    },
    methods: ['clear'],
    verified: {
      against: 'contract',
      detail: 'A test double, and the official SDK (letta-client 1.12.1); not the live service.',
    },
    experimental:
      'The limits on top-k and passage size, and the agent’s tool names, come from the retired server.',
  },
  traits: {
    maxTopK: 100,
    dates: 'native',
    readiness: 'immediate',
    persistent: true,
    paidIngest: true,
  },
  options: lettaOptions,
  create(options) {
    const apiKey = requireEnv('letta', options.apiKey, 'LETTA_API_KEY')
    const http = createHttp({
      service: 'Letta',
      baseUrl: optionOrEnv(options.baseUrl, 'LETTA_BASE_URL') ?? 'https://api.letta.com',
      headers: { authorization: `Bearer ${apiKey}` },
      keyCure: 'Check LETTA_API_KEY.',
    })
    if (options.mode === 'archival') {
      const version = 'API v1, archival passages without extraction'
      return {
        version,
        open: (scope) =>
          openArchive(http, archiveOf(http, scope, options.embedding), trackOrigins(scope.state)),
      }
    }
    return {
      version: `API v1, agent on ${options.model}`,
      traits: { dates: 'text' },
      open: (scope) => openAgent(http, scope, options),
    }
  },
})
