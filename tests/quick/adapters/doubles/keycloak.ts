import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { reply } from '../kit/index.ts'

const REALM = '/admin/realms/memory-service'
const LIFE_SECONDS = 300
const ROLE = { id: 'role-1', name: 'user' }

const grant = { grant_type: z.literal('password'), username: z.string(), password: z.string() }

/** `issue(username)` makes an access token. */
export function createKeycloak(issue = (_username) => randomUUID()) {
  const users = new Map()
  const tokens = new Map()
  const byId = (id) => [...users.values()].find((user) => user.id === id)

  function tokenFor(username) {
    const access_token = issue(username)
    tokens.set(`Bearer ${access_token}`, { username, endMs: Date.now() + LIFE_SECONDS * 1000 })
    return { access_token, expires_in: LIFE_SECONDS }
  }

  /** Whose valid token a request carries. */
  function holderOf({ authorization }) {
    const token = tokens.get(authorization)
    return token?.endMs > Date.now() ? token.username : undefined
  }

  const refused = reply(401, { error: 'invalid_grant' })
  const asAdmin = (handle) => (request) =>
    holderOf(request.headers) === 'admin' ? handle(request) : refused

  const routes = {
    'POST /realms/master/protocol/openid-connect/token': {
      body: z.strictObject({ ...grant, client_id: z.literal('admin-cli') }),
      handle: ({ body }) => (body.password === 'admin' ? tokenFor(body.username) : refused),
    },
    'POST /realms/memory-service/protocol/openid-connect/token': {
      body: z.strictObject({
        ...grant,
        client_id: z.literal('memory-service-client'),
        client_secret: z.literal('change-me'),
      }),
      handle: ({ body: { username, password } }) =>
        users.get(username)?.password === password ? tokenFor(username) : refused,
    },
    [`POST ${REALM}/users`]: {
      body: z.strictObject({
        username: z.string().regex(/^[a-z0-9_-]{3,255}$/),
        enabled: z.literal(true),
        email: z.email(),
        emailVerified: z.literal(true),
        firstName: z.string(),
        lastName: z.string(),
        requiredActions: z.tuple([]),
        credentials: z.tuple([
          z.strictObject({
            type: z.literal('password'),
            value: z.string(),
            temporary: z.literal(false),
          }),
        ]),
      }),
      handle: asAdmin(({ body: { username, credentials } }) => {
        if (users.has(username)) return reply(409, { errorMessage: 'User exists' })
        users.set(username, { id: randomUUID(), username, password: credentials[0].value })
        return reply(201)
      }),
    },
    [`GET ${REALM}/users`]: {
      query: z.strictObject({ username: z.string(), exact: z.literal('true') }),
      handle: asAdmin(({ query }) => [users.get(query.username) ?? []].flat()),
    },
    [`DELETE ${REALM}/users/{id}`]: {
      handle: asAdmin(({ params }) => reply(users.delete(byId(params.id)?.username) ? 204 : 404)),
    },
    [`GET ${REALM}/roles/user`]: { handle: asAdmin(() => ROLE) },
    [`POST ${REALM}/users/{id}/role-mappings/realm`]: {
      body: z.array(z.strictObject({ id: z.literal(ROLE.id), name: z.string() })),
      handle: asAdmin(({ params, body }) => {
        byId(params.id).roles = body.map(({ name }) => name)
        return reply(204)
      }),
    },
  }
  return { users, holderOf, routes }
}
