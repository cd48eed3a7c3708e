import { defineAdapter } from '../src/kit.ts'
import { createCognition } from './memory-service/cognition.ts'
import { memoryServiceOptions } from './memory-service/options.ts'
import { openStore } from './memory-service/store.ts'
import { createUsers } from './memory-service/users.ts'

export default defineAdapter({
  name: 'memory-service',
  about: {
    summary: 'memory-service, with its cognition processor or on raw turns',
    kind: 'self-hosted',
    env: {
      MEMORY_SERVICE_URL: 'The server',
      MEMORY_SERVICE_API_KEY: 'The key of an agent client',
      MEMORY_SERVICE_ADMIN_API_KEY: 'The key of an admin client; not needed for raw turns',
      MEMORY_SERVICE_COGNITION_URL: 'The cognition processor, which makes the profile',
      KEYCLOAK_URL: 'Keycloak',
      KEYCLOAK_CLIENT_SECRET: 'The secret of the client that users log in through',
      KEYCLOAK_ADMIN: 'The Keycloak admin who creates users',
      KEYCLOAK_ADMIN_PASSWORD: 'That admin’s password',
    },
    methods: ['list', 'clear'],
    verified: {
      against: 'real',
      detail:
        'Its server (commit 1e8fedd5) on SQLite and on PostgreSQL, with Keycloak 26.6.4 and a ' +
        'scripted embedder. The cognition processor: a test double and a reading of its source.',
    },
  },
  traits: {
    maxTopK: 1000,
    dates: 'text',
    readiness: 'stable',
    // On SQLite, concurrent searches can use up the server's eight connections, and it hangs.
    concurrency: 4,
    persistent: true,
    paidIngest: true,
  },
  options: memoryServiceOptions,
  create(options) {
    const users = createUsers(options)
    const rawReadiness = options.searchType === 'fulltext' ? 'immediate' : 'signal'
    return {
      traits: options.cognition ? {} : { readiness: rawReadiness },
      open(scope) {
        const user = users.of(scope)
        const cognition = options.cognition ? createCognition(user, scope, options) : undefined
        return openStore(scope, user, cognition, options)
      },
    }
  },
})
