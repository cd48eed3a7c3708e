import { z } from 'zod'
import {
  type Adapter,
  type Call,
  CallError,
  type Child,
  createHttp,
  defineAdapter,
  type Http,
  isCallError,
  startServer,
  UserError,
} from '../src/kit.ts'
import { ROUTES, type Route } from './http/protocol.ts'
import { type Launch, launchOptions, probeScope, startingCall } from './shared/launch.ts'

/** A server with a catch-all GET route answers 405 for a POST route that it lacks. */
const NOT_OFFERED = [404, 405]

type Name = keyof typeof ROUTES
type Reply<Of extends Name> = (typeof ROUTES)[Of] extends { reply: infer Schema }
  ? z.output<Schema>
  : unknown

export default defineAdapter({
  name: 'http',
  about: {
    summary: 'Your own server in any language, with the routes /add and /search',
    kind: 'self-hosted',
    methods: ['list', 'clear', 'answer'],
    verified: { against: 'real', detail: 'The starter server in Go' },
  },
  options: z.strictObject(launchOptions),
  async create(options) {
    const { url, child } = await reach(options)
    try {
      const adapter = await connect(url, options, child)
      return { ...adapter, sources: options.cwd ? [options.cwd] : [], close: child?.stop }
    } catch (error) {
      await child?.stop()
      throw error
    }
  },
})

async function reach(options: Launch): Promise<{ url: string; child?: Child }> {
  const { url, command } = options
  if (command) return startServer({ ...options, command, url: url ?? 'http://127.0.0.1:{port}' })
  if (url) return { url }
  throw new UserError(
    'The http adapter needs the URL of a server, or the option `command`, which starts one.',
  )
}

async function connect(
  baseUrl: string,
  options: Launch,
  child: Child | undefined,
): Promise<Omit<Adapter, 'name'>> {
  const http = createHttp({
    service: 'The server:',
    baseUrl,
    headers: options.headers,
    keyCure: 'Check the option `headers`.',
    serverCure: 'Start the server, or give the option `command`.',
  })
  const { offers, required, optional } = createRoutes(http, child)
  const starting = startingCall(options)
  const about = await optional('about', undefined, starting)
  // A run acts on whether a store has these two, so it must be known before they are needed.
  const probe = { scope: probeScope() }
  await optional('list', probe, starting)
  await optional('clear', probe, starting)

  return {
    version: [about?.name, about?.version].filter(Boolean).join(' ') || undefined,
    traits: about?.traits,
    open({ id, index, speakers }) {
      const scope = { id, index, speakers }
      const list = async (call: Call) => (await required('list', { scope }, call)).memories
      const clear = async (call: Call) => void (await required('clear', { scope }, call))
      return {
        add: async (session, call) => void (await required('add', { scope, session }, call)),
        flush: async (call) => void (await optional('flush', { scope }, call)),
        ready: async (call) => (await optional('ready', { scope }, call))?.ready ?? true,
        search: async (query, call) => (await required('search', { scope, query }, call)).memories,
        answer: (query, call) => required('answer', { scope, query }, call),
        ...(offers('list') && { list }),
        ...(offers('clear') && { clear }),
      }
    },
  }
}

function createRoutes(http: Http, child: Child | undefined) {
  const offered = new Map<Name, boolean>()
  const isMissing = (name: Name, error: unknown): boolean =>
    // Once a route has worked, a 404 from it is a failure like any other.
    !offered.get(name) && isCallError(error) && NOT_OFFERED.includes(error.status ?? 0)

  async function send<Of extends Name>(name: Of, body: unknown, call: Call): Promise<Reply<Of>> {
    const { request, reply }: Route = ROUTES[name]
    const method = request ? 'POST' : 'GET'
    const idempotent = name !== 'add' && name !== 'flush'
    const sent = http({ method, path: `/${name}`, body, reply, idempotent }, call)
    const result = await sent.catch(child?.explain)
    offered.set(name, true)
    return result as Reply<Of>
  }

  return {
    offers: (name: Name): boolean => offered.get(name) !== false,
    required: <Of extends Name>(name: Of, body: unknown, call: Call): Promise<Reply<Of>> =>
      send(name, body, call).catch((cause) => {
        if (!isMissing(name, cause)) throw cause
        const advice = `This run needs POST /${name}. Add that route, or correct the URL.`
        throw new CallError('fatal', `${cause.message} ${advice}`, { cause })
      }),
    async optional<Of extends Name>(name: Of, body: unknown, call: Call) {
      if (offered.get(name) === false) return undefined
      return send(name, body, call).catch((error) => {
        if (!isMissing(name, error)) throw error
        offered.set(name, false)
        return undefined
      })
    },
  }
}
