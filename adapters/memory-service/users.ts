import type { Call, Http, HttpOptions, Scope } from '../../src/kit.ts'
import { createHttp, UserError } from '../../src/kit.ts'
import { connectKeycloak } from './keycloak.ts'
import type { Options } from './options.ts'

/** The user whose memory one scope is. */
export interface User {
  id: string
  /** Speaks to memory-service as this user. */
  http: Http
  admin: Http
  /** Takes the name for this scope, and makes sure that the user can log in. */
  enrol(call: Call): Promise<void>
  release(call: Call): Promise<void>
}

export function createUsers(options: Options): { of(scope: Scope): User } {
  const accountOf = options.login === 'keycloak' ? connectKeycloak(options.keycloak) : undefined
  const server: HttpOptions = {
    service: 'memory-service',
    baseUrl: options.baseUrl,
    serverCure: 'Start it (docker compose --profile cognition up -d), or set MEMORY_SERVICE_URL.',
  }
  const admin = createHttp({
    ...server,
    headers: { 'x-api-key': options.adminApiKey },
    keyCure: 'Check MEMORY_SERVICE_ADMIN_API_KEY.',
  })
  // Two scenarios that start together would both find the store empty.
  const holders = new Map<string, string>()

  return {
    of(scope) {
      const id = scope.state.get<string>('user') ?? userIdOf(scope, options)
      const account = accountOf?.(id, scope.state)
      const http = createHttp({
        ...server,
        headers: async (call) => ({
          'x-api-key': options.apiKey,
          ...(account ? await account.authorize(call) : { 'x-user-id': id }),
        }),
        keyCure: 'Check MEMORY_SERVICE_API_KEY, and that the server allows this way to log in.',
      })
      return {
        id,
        http,
        admin,
        async enrol(call) {
          if ((holders.get(id) ?? scope.id) !== scope.id) {
            throw new UserError(
              `Two scenarios have the user id "${id}". Put {convIdx} into userIdFormat.`,
            )
          }
          holders.set(id, scope.id)
          scope.state.set('user', id)
          await account?.provision(call)
        },
        async release(call) {
          await account?.remove(call)
          if (holders.get(id) === scope.id) holders.delete(id)
        },
      }
    },
  }
}

/** In lower case: Keycloak makes it so, and a namespace must equal the token's user. */
function userIdOf({ id, index, speakers }: Scope, { userIdFormat, runSuffix }: Options): string {
  if (!userIdFormat) return id
  const [speakerA = 'user', speakerB = 'assistant'] = speakers
  const values: Record<string, string> = { convIdx: String(index), speakerA, speakerB }
  const name = userIdFormat
    .replace(/\{(\w+)\}/g, (_, placeholder: string) => values[placeholder] ?? '')
    .toLowerCase()
    .replace(/[^a-z0-9_-]/g, '_')
  return runSuffix ? `${name}-${id}` : name
}
