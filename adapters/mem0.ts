import { defineAdapter } from '../src/kit.ts'
import { platform } from './mem0/platform.ts'
import { server } from './mem0/server.ts'
import { mem0Options } from './mem0/shared.ts'

export default defineAdapter({
  name: 'mem0',
  about: {
    summary: 'Mem0: the hosted platform, or its self-hosted REST server',
    kind: 'hosted',
    env: {
      MEM0_API_KEY: 'API key; optional for a server without authentication',
      MEM0_BASE_URL: 'Another address than the edition’s default',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'The REST server at commit 8d5b786 on mem0ai 2.2.1, with a scripted model; the platform ' +
        'against a double and its OpenAPI schema only.',
    },
  },
  traits: {
    maxTopK: 1000,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: mem0Options,
  create: (options) => (options.edition === 'server' ? server(options) : platform(options)),
})
