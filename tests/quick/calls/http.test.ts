import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { request } from 'undici'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { createHttp } from '../../../src/adapter/http.ts'
import { fetchUrl, requestUrl, skipsProxy } from '../../../src/calls/http.ts'
import { listen, readBody, sendJson, serve } from '../../support/server.ts'

const undiciClock = createRequire(import.meta.url)('undici/lib/util/timers.js')
const call = { signal: new AbortController().signal }
const viaAdapter = (baseUrl, more) =>
  createHttp({ service: 'Acme', baseUrl })(
    { method: 'GET', path: '/', reply: z.string(), ...more },
    call,
  )
const CLIENTS = {
  fetchUrl: async (url) => (await fetchUrl(url, {})).json(),
  requestUrl: async (url) => (await requestUrl(url, { method: 'GET' })).body.json(),
  createHttp: viaAdapter,
}

afterEach(() => vi.unstubAllEnvs())

/** Takes ten minutes, by undici's clock, before its headers and again before its body. */
async function slowly(_request, response) {
  for (const step of [() => response.flushHeaders(), () => response.end('"late"')]) {
    await new Promise((resolve) => setTimeout(resolve, 50))
    undiciClock.tick(0)
    undiciClock.tick(600_000)
    step()
  }
}

test('undici alone gives up on the slow server', async () => {
  const { url } = await serve(slowly)
  await expect(request(url)).rejects.toMatchObject({ code: 'UND_ERR_HEADERS_TIMEOUT' })
})

describe.for(Object.entries(CLIENTS))('%s', ([, get]) => {
  test('goes through HTTP_PROXY, unless NO_PROXY names the host', async () => {
    const server = await serve((_, response) => sendJson(response, 200, 'direct'))
    const proxy = await serve(({ url }, response) => sendJson(response, 200, `proxied ${url}`))
    vi.stubEnv('HTTP_PROXY', proxy.url)
    expect(await get(server.url)).toBe(`proxied ${server.url}/`)
    vi.stubEnv('NO_PROXY', 'localhost,127.0.0.1')
    expect(await get(server.url)).toBe('direct')
  })

  test('has no time limit of its own, with or without a proxy', async () => {
    const [server, proxy] = [await serve(slowly), await serve(slowly)]
    expect(await get(server.url)).toBe('late')
    vi.stubEnv('HTTP_PROXY', proxy.url)
    expect(await get(server.url)).toBe('late')
  })

  test('refuses a proxy that is no URL', async () => {
    const server = await serve((_, response) => sendJson(response, 200, 'direct'))
    vi.stubEnv('HTTP_PROXY', 'not a url')
    await expect(get(server.url)).rejects.toThrow(/^HTTPS_PROXY and HTTP_PROXY must be URLs/)
  })
})

test('HTTPS_PROXY is asked for a tunnel, and a failure mentions the proxy', async () => {
  const { url } = await serve(() => {})
  const tunnels = []
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  vi.stubEnv('HTTPS_PROXY', `http://127.0.0.1:${proxy.address().port}`)
  await expect(viaAdapter(url.replace('http', 'https'))).rejects.toThrow(/got no reply.*NO_PROXY/)
  expect(tunnels).toEqual([new URL(url).host])
})

test('loopback is reached directly, unless the proxy is there too', () => {
  const local = ['http://localhost:8888', 'http://127.0.0.2', 'https://[::1]', 'http://a.localhost']
  const targets = [...local, 'http://127.0.0.1.example', 'https://models.example']
  vi.stubEnv('HTTP_PROXY', 'http://proxy.example:3128')
  expect(targets.filter((url) => skipsProxy(url))).toEqual(local)
  vi.stubEnv('HTTPS_PROXY', 'http://localhost:3128')
  expect(targets.filter((url) => skipsProxy(url))).toEqual(
    local.filter((url) => url.startsWith('http:')),
  )
})

test('a process with a proxy prints no warning', async () => {
  const proxy = await listen((_, response) => response.end())
  onTestFinished(proxy.close)
  const layer = fileURLToPath(new URL('../../../src/calls/http.ts', import.meta.url))
  const code = `const { fetchUrl } = require('jiti').createJiti(process.cwd())(${JSON.stringify(layer)})
    fetchUrl('${proxy.url}', {}).then(({ status }) => console.log(String(status)))`
  const env = { ...process.env, HTTP_PROXY: proxy.url }
  const output = await promisify(execFile)(process.execPath, ['-e', code], { env })
  expect(output).toEqual({ stdout: '200\n', stderr: '' })
})

test('a form keeps its fields and files', async () => {
  const { url } = await serve(async (request, response) =>
    sendJson(response, 200, await readBody(request)),
  )
  const body = new FormData()
  body.append('user', 'Zoë')
  body.append('data', new File(['Hello'], 'chat.txt'))
  const sent = await viaAdapter(url, { method: 'POST', body })
  expect(sent).toMatch(/name="user"\s+Zoë.*filename="chat.txt".*Hello/s)
})
