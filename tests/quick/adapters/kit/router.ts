import { expect, onTestFinished } from 'vitest'
import { z } from 'zod'
import { listen, sendJson } from '../../../support/server.ts'
import { createMemory } from './memory.ts'

/** The only key that a double accepts. */
export const KEY = 'test-key-0123456789'

const REPLY = Symbol('reply')

/** What a handler returns for another status than 200, or to set headers. */
export function reply(status, body?, headers = {}) {
  return { [REPLY]: true, status, body, headers }
}

/**
 * Serves a double on loopback until the test ends, and fails the test if a request broke its
 * contract. `define(memory)` returns:
 * - `auth`: the headers that must be sent, or a function from the request to a boolean.
 * - `prefix`: the part of the path that belongs to the base URL.
 * - `routes`: `{ 'POST /things/{id}': { query?, body?, handle({ params, query, body, headers }) } }`,
 *   with strict zod schemas. A route without a schema accepts no query or body. The first match wins.
 */
export async function serveDouble(define) {
  const memory = createMemory()
  const { auth = {}, prefix = '', routes } = define(memory)
  const requests = []
  const violations = []
  let fault = { times: 0 }

  function answer(request) {
    if (!isAuthorised(auth, request)) return reply(401, { detail: 'Invalid API key' })
    if (fault.times > 0 && fault.when(request)) {
      fault.times -= 1
      request.injected = true
      return reply(fault.status, { detail: 'Injected fault' }, { 'retry-after': '0' })
    }
    const { route, params } = findRoute(routes, request)
    Object.assign(request, { route, params })
    const { query = z.strictObject({}), body = z.undefined(), handle } = routes[route]
    return handle({
      ...request,
      query: query.parse(request.query),
      body: body.parse(request.body),
    })
  }

  const server = await listen(async (incoming, response) => {
    let result: unknown
    let request = {}
    try {
      request = await readRequest(incoming, prefix)
      requests.push(request)
      result = await answer(request)
    } catch (error) {
      const reason = error instanceof z.ZodError ? z.prettifyError(error) : error.message
      violations.push(`${incoming.method} ${incoming.url}: ${reason}`)
      result = reply(422, { detail: reason })
    }
    const { status, body, headers } = result?.[REPLY] ? result : reply(200, result)
    Object.assign(request, { status, reply: body })
    sendJson(response, status, body, headers)
  })

  onTestFinished(async () => {
    await server.close()
    expect(violations, 'requests that broke the contract').toEqual([])
  })

  return {
    url: server.url + prefix,
    memory,
    /** `{ method, path, route, params, query, body, headers, status, reply }`, in order of arrival. */
    requests,
    violations,
    /** The requests that reached one route, named as in `routes`. */
    sentTo: (route) => requests.filter((request) => request.route === route),
    /** Answers the next requests (those that `when` accepts) with a status, and does no work. */
    failWith(status, { times = 1, when = (_request) => true } = {}) {
      fault = { status, times, when }
    },
  }
}

function isAuthorised(auth, request) {
  if (typeof auth === 'function') return auth(request)
  return Object.entries(auth).every(([name, value]) => request.headers[name] === value)
}

/** The values of a template's `{names}` in a path, or undefined if the path does not fit. */
export function matchPath(template, path) {
  const pattern = template
    .replace(/[.*+?^$()|[\]\\]/g, '\\$&')
    .replace(/\{([^}]+)\}/g, (_, name) => `(?<${name.replace(/\W/g, '_')}>[^/]+)`)
  const match = new RegExp(`^${pattern}$`).exec(path)
  if (!match) return undefined
  const values = Object.entries(match.groups ?? {})
  return Object.fromEntries(values.map(([name, value]) => [name, decodeURIComponent(value)]))
}

function findRoute(routes, { method, path }) {
  for (const route of Object.keys(routes)) {
    const params = matchPath(route, `${method} ${path}`)
    if (params) return { route, params }
  }
  throw new Error('no such route')
}

async function readRequest(incoming, prefix) {
  const url = new URL(incoming.url, 'http://127.0.0.1')
  if (!url.pathname.startsWith(prefix)) throw new Error(`the path lacks ${prefix}`)
  return {
    method: incoming.method,
    path: url.pathname.slice(prefix.length),
    query: fieldsOf(url.searchParams),
    headers: incoming.headers,
    body: await readBody(incoming),
  }
}

async function readBody(incoming) {
  const bytes = Buffer.concat(await incoming.toArray())
  if (bytes.length === 0) return undefined
  const type = incoming.headers['content-type'] ?? ''
  const body = new Response(bytes, { headers: { 'content-type': type } })
  if (type.includes('form')) return readForm(await body.formData())
  return type.includes('json') ? body.json() : body.text()
}

/** A file becomes `{ name, type, text }`, so that it shows in a recorded request. */
async function readForm(form) {
  const read = async (value) => {
    if (Array.isArray(value)) return Promise.all(value.map(read))
    if (!(value instanceof File)) return value
    return { name: value.name, type: value.type, text: await value.text() }
  }
  const fields = Object.entries(fieldsOf(form))
  return Object.fromEntries(
    await Promise.all(fields.map(async ([name, value]) => [name, await read(value)])),
  )
}

/** A repeated name becomes an array. */
function fieldsOf(fields) {
  const entries = [...new Set(fields.keys())].map((name) => {
    const values = fields.getAll(name)
    return [name, values.length === 1 ? values[0] : values]
  })
  return Object.fromEntries(entries)
}
