import { defineAdapter } from '../src/kit.ts'
import { platform } from './redis-agent-memory/platform.ts'
import { server } from './redis-agent-memory/server.ts'
import { MAX_RESULTS, redisOptions } from './redis-agent-memory/shared.ts'

export default defineAdapter({
  name: 'redis-agent-memory',
  about: {
    summary: 'Redis Agent Memory: the open-source server, or the managed service',
    kind: 'self-hosted',
    env: {
      REDIS_AGENT_MEMORY_URL: 'The address (http://localhost:8000); needed by the platform',
      REDIS_AGENT_MEMORY_API_KEY: 'API key or token; needed by the platform',
      REDIS_AGENT_MEMORY_STORE_ID: 'An existing store of the platform',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'agent-memory-server 0.15.2 with a scripted model; the platform against a double and ' +
        'its SDK (redis-agent-memory 0.4.1) only.',
    },
  },
  traits: {
    maxTopK: MAX_RESULTS,
    dates: 'text',
    readiness: 'stable',
    persistent: true,
    paidIngest: true,
  },
  options: redisOptions,
  create: (options) => (options.edition === 'server' ? server(options) : platform(options)),
})
