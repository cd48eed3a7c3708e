import { z } from 'zod'
import type { Call, HttpOptions, ScopeState } from '../../src/kit.ts'
import { CallError, createHttp } from '../../src/kit.ts'
import { deleteAt } from '../shared/server.ts'
import type { Options } from './options.ts'

const MAX_RENEWAL_LEAD_MS = 60_000

const grant = z.object({ access_token: z.string(), expires_in: z.number() })
const found = z.array(z.object({ id: z.string() }))
const role = z.object({ id: z.string(), name: z.string() })
const isNew = z.unknown().transform(() => true)

type Authorize = (call: Call) => Promise<Record<string, string>>

export interface Account {
  authorize: Authorize
  /** Creates the user, unless it exists or provisioning is off. */
  provision(call: Call): Promise<void>
  /** Deletes the user, if this scope created it. */
  remove(call: Call): Promise<void>
}

export function connectKeycloak(
  options: Options['keycloak'],
): (username: string, state: ScopeState) => Account {
  const server: HttpOptions = {
    service: 'Keycloak',
    baseUrl: options.url,
    keyCure: 'Check KEYCLOAK_ADMIN_PASSWORD, KEYCLOAK_CLIENT_SECRET and keycloak.userPassword.',
    serverCure: 'Start it, set KEYCLOAK_URL, or do without it: the option login: "trusted".',
  }
  const admin = createHttp({
    ...server,
    baseUrl: `${options.url.replace(/\/+$/, '')}/admin/realms/${options.realm}`,
    headers: login(server, options.adminRealm, {
      client_id: options.adminClientId,
      username: options.adminUser,
      password: options.adminPassword,
    }),
  })

  return (username, state) => {
    async function pathOf(call: Call): Promise<string | undefined> {
      const query = { username, exact: true }
      const [user] = await admin({ method: 'GET', path: '/users', query, reply: found }, call)
      return user && `/users/${user.id}`
    }
    return {
      authorize: login(server, options.realm, {
        client_id: options.clientId,
        client_secret: options.clientSecret,
        username,
        password: options.userPassword,
      }),
      async provision(call) {
        if (!options.provision) return
        const body = userOf(username, options.userPassword)
        const creation = { method: 'POST', path: '/users', body, reply: isNew } as const
        if (!(await admin({ ...creation, onStatus: { 409: false } }, call))) return
        state.set('ownsAccount', true)
        const path = await pathOf(call)
        if (!path) throw new CallError('permanent', `Keycloak does not find its user ${username}`)
        const granted = await admin(
          { method: 'GET', path: `/roles/${options.role}`, reply: role },
          call,
        )
        await admin({ method: 'POST', path: `${path}/role-mappings/realm`, body: [granted] }, call)
      },
      async remove(call) {
        if (!state.get('ownsAccount')) return
        const path = await pathOf(call)
        if (path) await deleteAt(admin, path, call)
        state.set('ownsAccount', false)
      },
    }
  }
}

/** Logs in again shortly before each token expires: the waits outlast a token. */
function login(server: HttpOptions, realm: string, form: Record<string, string>): Authorize {
  const http = createHttp(server)
  const path = `/realms/${realm}/protocol/openid-connect/token`
  const body = new URLSearchParams({ grant_type: 'password', ...form })
  let held = { token: '', renewAtMs: 0 }
  return async (call) => {
    const nowMs = Date.now()
    if (nowMs >= held.renewAtMs) {
      const reply = await http({ method: 'POST', path, body, reply: grant, idempotent: true }, call)
      const lifeMs = reply.expires_in * 1000
      const leadMs = Math.min(MAX_RENEWAL_LEAD_MS, lifeMs / 2)
      held = { token: reply.access_token, renewAtMs: nowMs + lifeMs - leadMs }
    }
    return { authorization: `Bearer ${held.token}` }
  }
}

/** Keycloak refuses the login of a user whose profile is incomplete. */
function userOf(username: string, password: string): object {
  return {
    username,
    enabled: true,
    email: `${username.slice(-64)}@memtrial.invalid`,
    emailVerified: true,
    firstName: 'memtrial',
    lastName: username,
    requiredActions: [],
    credentials: [{ type: 'password', value: password, temporary: false }],
  }
}
