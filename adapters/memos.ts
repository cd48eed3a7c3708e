import { defineAdapter } from '../src/kit.ts'
import { cloud } from './memos/cloud.ts'
import { server } from './memos/server.ts'
import { memosOptions } from './memos/shared.ts'

export default defineAdapter({
  name: 'memos',
  about: {
    summary: 'MemOS by MemTensor: the cloud, or its self-hosted server',
    kind: 'hosted',
    env: {
      MEMOS_API_KEY: 'API key of the cloud',
      MEMOS_BASE_URL: 'Another address than the edition’s default',
      MEMOS_IS_GLOBAL: '`true` for the cloud outside China',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'The server of MemoryOS 2.0.33 on Neo4j and on PostgreSQL, with a scripted model. The ' +
        'cloud: a test double and that package’s client; not the live service.',
    },
  },
  traits: {
    maxTopK: 25,
    dates: 'native',
    readiness: 'signal',
    persistent: true,
    paidIngest: true,
  },
  options: memosOptions,
  create: (options) => (options.edition === 'server' ? server(options) : cloud(options)),
})
