import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv/dist/2020.js'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import http from '../../../adapters/http.ts'
import { openApiDocument } from '../../../scripts/openapi.ts'
import { checkAdapter } from '../../../src/adapter/conformance/check.ts'
import { adapterEntries } from '../../../src/config/adapters.ts'
import { packageRoot } from '../../../src/support/package.ts'
import { readBody, sendJson, serve } from '../../support/server.ts'

const SERVER = join(import.meta.dirname, 'doubles', 'http-server.js')
const call = { signal: new AbortController().signal }
const scope = { id: 'one', index: 0, speakers: ['Ann'] }
const query = { text: 'dog', topK: 3 }
const session = { id: 's', turns: [{ id: 't', role: 'user', text: 'A dog.' }] }

afterEach(() => vi.unstubAllEnvs())

async function serveRoutes(routes) {
  const requests = []
  const { url } = await serve(async (request, response) => {
    const body = JSON.parse((await readBody(request)) || 'null')
    requests.push({ path: request.url, body, headers: request.headers })
    const route = routes[request.url.slice(1)]
    const reply = route ? (route(body) ?? {}) : 404
    if (typeof reply === 'number') sendJson(response, reply, { detail: 'no' })
    else sendJson(response, 200, reply)
  })
  return { url, requests }
}

async function openOn(routes) {
  const { url, requests } = await serveRoutes(routes)
  return { store: await (await http({ url })).open(scope, call), requests }
}

describe('the routes', () => {
  test('a server with all of them conforms, and gets what the OpenAPI document says', async () => {
    const stores = {}
    const list = ({ scope }) => ({ memories: stores[scope.id] ?? [] })
    const { url, requests } = await serveRoutes({
      about: () => ({ name: 'acme', version: '2', traits: { persistent: true } }),
      add({ scope, session: { time, turns } }) {
        const added = turns.map(({ id, text }) => ({
          id: 7,
          text,
          time,
          turnIds: [id],
          score: null,
        }))
        stores[scope.id] = [...list({ scope }).memories, ...added]
      },
      flush() {},
      ready: () => ({ ready: true }),
      search({ scope, query }) {
        const shared = ({ text }) => query.text.split(/\W/).filter((word) => text.includes(word))
        const ranked = list({ scope }).memories.toSorted(
          (a, b) => shared(b).length - shared(a).length,
        )
        return { memories: ranked.slice(0, query.topK) }
      },
      list,
      clear: ({ scope }) => void delete stores[scope.id],
    })
    const adapter = await http({ url, headers: { 'x-team': 'blue' } })
    expect(adapter).toMatchObject({ version: 'acme 2', traits: { persistent: true } })
    const checks = await checkAdapter(adapter, { readyTimeoutMs: 5000, settleMs: 10 })
    expect(checks.filter(({ status }) => status !== 'passed')).toEqual([])

    const document = openApiDocument()
    const ajv = new Ajv({ strict: false }).addSchema(document, 'api')
    for (const { path, body, headers } of requests.filter(({ body }) => body)) {
      const { $ref } = document.paths[path].post.requestBody.content['application/json'].schema
      expect(ajv.validate(`api${$ref}`, body), path).toBe(true)
      expect(headers['x-team']).toBe('blue')
    }
    expect(ajv.validate('api#/components/schemas/SearchReply', { memories: [{}] })).toBe(false)
  })

  test('the shipped OpenAPI document is current: npm run docs:openapi', () => {
    const shipped = readFileSync(join(packageRoot, 'templates', 'openapi.json'), 'utf8')
    expect(JSON.parse(shipped)).toEqual(openApiDocument())
  })

  test('a 404 means that an optional one is not offered, and it is not asked again', async () => {
    const { store, requests } = await openOn({ search: () => ({ memories: null }) })
    expect([store.list, store.clear]).toEqual([undefined, undefined])
    for (const _ of [1, 2]) {
      await store.flush(call)
      expect(await store.ready(call)).toBe(true)
    }
    expect(requests.filter(({ path }) => path === '/ready')).toHaveLength(1)
    expect(await store.search(query, call)).toEqual([])
    await expect(store.add(session, call)).rejects.toMatchObject({ kind: 'fatal' })
    await expect(store.answer(query, call)).rejects.toThrow('needs POST /answer')
  })

  test('a 404 from one that has worked is a failure, and so is a reply without memories', async () => {
    const replies = [{ ready: false }, 404]
    const { store } = await openOn({ ready: () => replies.shift(), search: () => ({ hits: [] }) })
    expect(await store.ready(call)).toBe(false)
    await expect(store.ready(call)).rejects.toThrow('404')
    await expect(store.search(query, call)).rejects.toThrow('at "memories"')
  })

  test('a URL is an adapter, with a label that can name a folder', async () => {
    const adapter = [{ name: 'http://127.0.0.1:8080/v1?key=1' }]
    expect(adapterEntries({ adapter })).toEqual([
      { name: 'http', label: '127.0.0.1-8080-v1', options: { url: adapter[0].name } },
    ])
    await expect(http({ url: 'http://me:word@127.0.0.1' })).rejects.toThrow('`headers`')
    await expect(http({})).rejects.toThrow('`command`')
  })
})

describe.skipIf(process.platform === 'win32')('a command', () => {
  const command = `"${process.execPath}" "${SERVER}"; echo stopped`

  // A process whose parent has gone may stay a zombie in a container, so its port is asked.
  const isUp = (url) =>
    fetch(`${url}/about`).then(
      () => true,
      () => false,
    )

  async function unusedUrl() {
    const { url, close } = await serve(() => {})
    await close()
    return url
  }

  test('inherits the environment, is reached without the proxy, and is ended', async () => {
    const proxy = await serveRoutes({})
    for (const name of ['HTTP_PROXY', 'http_proxy']) vi.stubEnv(name, proxy.url)
    for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '')
    vi.stubEnv('OPENAI_BASE_URL', 'the-gateway')
    const url = await unusedUrl()
    const adapter = await http({ url, command })
    expect(adapter.version).toContain('the-gateway')
    const store = await adapter.open(scope, call)
    await store.add(session, call)
    expect(await store.search(query, call)).toMatchObject([{ text: 'A dog.' }])
    expect(proxy.requests).toEqual([])
    await adapter.close(call)
    expect(await isUp(url)).toBe(false)
  })

  test('that dies stops the run with its last lines', async () => {
    const adapter = await http({ command: [process.execPath, SERVER] })
    const store = await adapter.open(scope, call)
    await expect(store.search({ ...query, text: 'crash' }, call)).rejects.toMatchObject({
      kind: 'fatal',
      message: expect.stringMatching(/exited with code 3\.\nout of memory/),
    })
  })

  test.each([
    [{ command: ['no-such-program'] }, 'could not be started'],
    [{ command: 'echo no go.mod >&2; exit 1' }, 'code 1.\nno go.mod'],
    [{ command: 'sleep 60', startTimeoutMs: 100 }, 'the variable PORT'],
  ])('that never listens is explained: %j', (options, message) =>
    expect(http(options)).rejects.toThrow(message),
  )

  test('is refused where another server has the port', async () => {
    const { url, requests } = await serveRoutes({})
    await expect(http({ url, command })).rejects.toThrow('already listens')
    expect(requests).toEqual([])
  })

  test('that ignores SIGTERM still ends after kill -9 of its owner', async () => {
    const url = await unusedUrl()
    const script = `
      const { createJiti } = await import('jiti')
      const { startServer } = await createJiti(process.cwd() + '/').import('./src/adapter/server.ts')
      await startServer(${JSON.stringify({ url, command, env: { STUBBORN: '1' } })})
      console.log('up')
      setInterval(() => {}, 1000)`
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script], {
      cwd: packageRoot,
    })
    onTestFinished(() => void owner.kill('SIGKILL'))
    await once(owner.stdout, 'data')
    expect(await isUp(url)).toBe(true)
    owner.kill('SIGKILL')
    await vi.waitFor(async () => expect(await isUp(url)).toBe(false), {
      timeout: 30_000,
      interval: 200,
    })
  })
})
