import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { resolveSource } from '../../../src/data/download-request.ts'
import { cachedPath, createFileSource, isUnavailable } from '../../../src/data/files.ts'
import { sha256 } from '../../../src/support/hash.ts'
import { scratch } from '../../support/scratch.ts'
import { listen, serve } from '../../support/server.ts'

const BODY = Buffer.from(
  `${JSON.stringify(
    Array.from({ length: 5000 }, (_, n) => ({ n })),
    null,
    1,
  )}\n`,
)
const HALF = Math.floor(BODY.length / 2)
const FILE = {
  path: 'demo/data/items.json',
  url: 'https://huggingface.co/datasets/demo/resolve/abc/data/items.json',
  sha256: sha256(BODY),
  bytes: BODY.length,
  licence: 'CC BY 4.0',
}
const UNPINNED = { ...FILE, sha256: undefined, bytes: undefined }

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

function sendRange(request, response) {
  const from = Number(/\d+/.exec(request.headers.range ?? '0')[0])
  if (from >= BODY.length) return response.writeHead(416).end()
  response.writeHead(from > 0 ? 206 : 200, { 'content-length': BODY.length - from })
  response.end(BODY.subarray(from))
}

function sendHalfAndHangUp(response) {
  response.writeHead(200, { 'content-length': BODY.length })
  response.write(BODY.subarray(0, HALF), () => setTimeout(() => response.destroy(), 100))
}

async function mirrorOf(handler = sendRange) {
  const requests = []
  const { url } = await serve((request, response) => {
    requests.push({ url: request.url, ...request.headers })
    handler(request, response, requests.length)
  })
  return { url, requests }
}

function sourceIn(folder, options) {
  const lines = []
  const files = createFileSource({ ...folder, log: (line) => lines.push(line), ...options })
  return { ...files, lines, target: cachedPath(FILE, folder.cacheDir) }
}

describe('a download', () => {
  test('is checked, shows its licence and is not repeated', async () => {
    const mirror = await mirrorOf()
    const folder = scratch()
    const source = sourceIn(folder, { mirror: mirror.url })
    const paths = await Promise.all([source.get(FILE), source.get(FILE)])
    expect(paths).toEqual([source.target, source.target])
    expect(readFileSync(source.target).equals(BODY)).toBe(true)
    expect(source.lines.join('\n')).toContain(`sha256 ${FILE.sha256}, as pinned`)
    expect(source.lines).toContain('Licence: CC BY 4.0')

    expect(await sourceIn(folder, { offline: true }).get(FILE)).toBe(source.target)
    expect(mirror.requests.map(({ url }) => url)).toEqual([new URL(FILE.url).pathname])
    expect(readdirSync(dirname(source.target))).toEqual(['items.json'])
  })

  test('shows progress, and has no file under its name until it is whole', async () => {
    let finish: () => void
    const mirror = await mirrorOf(async (_, response) => {
      response.write(BODY.subarray(0, 10))
      finish = () => response.end(BODY.subarray(HALF))
      await sleep(100)
      const now = Date.now()
      vi.spyOn(Date, 'now').mockReturnValue(now + 5000)
      response.write(BODY.subarray(10, HALF))
    })
    const source = sourceIn(scratch(), { mirror: mirror.url })
    const getting = source.get(FILE)
    await expect
      .poll(() => source.lines.join('\n'), { timeout: 20_000 })
      .toMatch(/kB of [\d.]+ kB \(\d+%\)/)
    expect(existsSync(source.target)).toBe(false)
    finish()
    expect(readFileSync(await getting).equals(BODY)).toBe(true)
  })

  test('continues where a broken transfer ended', async () => {
    const mirror = await mirrorOf((request, response, count) =>
      count === 1 ? sendHalfAndHangUp(response) : sendRange(request, response),
    )
    const source = sourceIn(scratch(), { mirror: mirror.url })
    expect(readFileSync(await source.get(FILE)).equals(BODY)).toBe(true)
    expect(mirror.requests[1].range).toMatch(/^bytes=[1-9]\d*-$/)
  })

  test.each([
    ['half of it', BODY.subarray(0, HALF), [`bytes=${HALF}-`]],
    ['all of it', BODY, [`bytes=${BODY.length}-`]],
    ['other bytes', Buffer.alloc(HALF, 'x'), [`bytes=${HALF}-`, undefined]],
  ])('ends whole when an earlier run left %s', async (_, left, ranges) => {
    const mirror = await mirrorOf()
    const folder = scratch({ [`cache/data/${FILE.path}.part`]: left })
    expect(
      readFileSync(await sourceIn(folder, { mirror: mirror.url }).get(FILE)).equals(BODY),
    ).toBe(true)
    expect(mirror.requests.map(({ range }) => range)).toEqual(ranges)
  })

  test.each([
    [429, { 'retry-after': '1' }],
    [429, { ratelimit: '"resolvers";r=0;t=1' }],
    [403, { 'retry-after': '1' }],
    [503, { 'retry-after': '1' }],
  ])('waits out a %i with %j, and says so', async (status, headers) => {
    let openAtMs: number
    const mirror = await mirrorOf((request, response) => {
      openAtMs ??= performance.now() + 1000
      if (performance.now() < openAtMs) response.writeHead(status, headers).end()
      else sendRange(request, response)
    })
    const source = sourceIn(scratch(), { mirror: mirror.url })
    const [path] = await source.getAll([FILE])
    expect(readFileSync(path).equals(BODY)).toBe(true)
    expect(mirror.requests).toHaveLength(2)
    expect(source.lines.join('\n')).toContain('waiting 1 s')
  })

  test('tries again after silence, once the host has answered', async ({ onTestFinished }) => {
    let count = 0
    const { url, close } = await listen((request, response) => {
      if (request.url !== '/storage') response.writeHead(302, { location: '/storage' }).end()
      else if (++count > 1) sendRange(request, response)
    })
    onTestFinished(close)
    expect(readFileSync(await sourceIn(scratch(), { mirror: url }).get(FILE)).equals(BODY)).toBe(
      true,
    )
  })

  test('starts over when the server ignores ranges', async () => {
    const mirror = await mirrorOf((_, response) => response.end(BODY))
    const folder = scratch({ [`cache/data/${FILE.path}.part`]: BODY.subarray(0, HALF) })
    expect(
      readFileSync(await sourceIn(folder, { mirror: mirror.url }).get(FILE)).equals(BODY),
    ).toBe(true)
    expect(mirror.requests).toHaveLength(1)
  })

  test('is shared by two sources with one cache', async () => {
    const mirror = await mirrorOf((_, response) => setTimeout(() => response.end(BODY), 200))
    const folder = scratch()
    const sources = [1, 2].map(() => sourceIn(folder, { mirror: mirror.url }))
    const first = sources[0].get(FILE)
    await expect.poll(() => mirror.requests.length, { timeout: 20_000 }).toBe(1)
    expect(await sources[1].get(FILE)).toBe(await first)
    expect(mirror.requests).toHaveLength(1)
  })

  test('continues the download of a killed process, whose lock has expired', async () => {
    const mirror = await mirrorOf()
    const folder = scratch({ [`cache/data/${FILE.path}.part`]: BODY.subarray(0, HALF) })
    const source = sourceIn(folder, { mirror: mirror.url })
    mkdirSync(`${source.target}.lock`)
    utimesSync(`${source.target}.lock`, 0, 0)
    expect(readFileSync(await source.get(FILE)).equals(BODY)).toBe(true)
    expect(mirror.requests.map(({ range }) => range)).toEqual([`bytes=${HALF}-`])
    expect(readdirSync(dirname(source.target))).toEqual(['items.json'])
  })

  test('stops writing once it has lost its lock', async () => {
    const mirror = await mirrorOf((_, response) => {
      rmSync(`${source.target}.lock`, { recursive: true })
      const drip = setInterval(() => response.write(' '), 100)
      response.on('close', () => clearInterval(drip))
    })
    const source = sourceIn(scratch(), { mirror: mirror.url })
    await expect(source.get(FILE)).rejects.toThrow('Another process took over the download')
    expect(existsSync(source.target)).toBe(false)
  })

  test('replaces a damaged copy in the cache', async () => {
    const mirror = await mirrorOf()
    const source = sourceIn(scratch({ [`cache/data/${FILE.path}`]: '[]' }), { mirror: mirror.url })
    expect(readFileSync(await source.get(FILE)).equals(BODY)).toBe(true)
    expect(source.lines[0]).toContain('is cut short or was edited')
  })

  test('of many files keeps their order and reports them together', async () => {
    const mirror = await mirrorOf((request, response) => response.end(request.url))
    const source = sourceIn(scratch(), { mirror: mirror.url })
    const names = Array.from({ length: 20 }, (_, n) => `/${n}.json`)
    const files = names.map((name) => ({
      ...UNPINNED,
      path: `demo${name}`,
      url: `${mirror.url}${name}`,
    }))
    const paths = await source.getAll(files)
    expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(names)
    expect(source.lines).toEqual(['Downloading 20 files', 'Licence: CC BY 4.0', '  16 of 20'])
  })
})

describe('a failed download', () => {
  async function failureOf(handler, file = FILE) {
    const mirror = await mirrorOf(handler)
    const source = sourceIn(scratch(), { mirror: mirror.url })
    const error = await source.get(file).catch((error) => error)
    expect(existsSync(source.target)).toBe(false)
    return {
      message: error.message,
      unavailable: isUnavailable(error),
      requests: mirror.requests.length,
    }
  }

  test('with other content is refused, and is no reason to fall back to the sample', async () => {
    const failure = await failureOf((_, response) => response.end(Buffer.alloc(BODY.length, '1')))
    expect(failure).toMatchObject({
      message: expect.stringContaining('is not the pinned file'),
      unavailable: false,
    })
  })

  test.each([
    ['<!DOCTYPE html><title>Sign in</title>', 'is an HTML page', FILE],
    ['<!DOCTYPE html><title>Sign in</title>', 'is an HTML page', UNPINNED],
    ['version https://git-lfs.github.com/spec/v1\n', 'is a Git LFS pointer', FILE],
  ])('that gave %j says that it %s', async (body, message, file) => {
    expect((await failureOf((_, response) => response.end(body), file)).message).toContain(message)
  })

  test.each([
    [404, 'HTTP 404', 1],
    [401, 'needs a valid HF_TOKEN', 1],
    [503, 'HTTP 503', 3],
  ])('with status %i says "%s" after %i requests', async (status, message, requests) => {
    expect(await failureOf((_, response) => response.writeHead(status).end())).toEqual({
      message: expect.stringContaining(message),
      unavailable: true,
      requests,
    })
  })

  test('by a limit that lasts for hours is no reason to fall back to the sample', async () => {
    const refuse = (_, response) => response.writeHead(429, { 'retry-after': '7200' }).end()
    expect(await failureOf(refuse)).toEqual({
      message: expect.stringContaining('a pause of 7200 s'),
      unavailable: false,
      requests: 1,
    })
  })

  test('from a host that never answers is not tried again', async () => {
    expect(await failureOf(() => {})).toMatchObject({ unavailable: true, requests: 1 })
  })

  test('from a server that is down names the cures', async () => {
    const server = await listen(() => {})
    await server.close()
    await expect(sourceIn(scratch(), { mirror: server.url }).get(FILE)).rejects.toThrow(
      /ECONNREFUSED.*MEMTRIAL_MIRROR.*datasets\/data\/items\.json/,
    )
  })

  test('is not even tried offline', async () => {
    const mirror = await mirrorOf()
    const source = sourceIn(scratch(), { mirror: mirror.url, offline: true })
    await expect(source.get(FILE)).rejects.toSatisfy(isUnavailable)
    await expect(source.getAll([FILE])).rejects.toThrow('Unset MEMTRIAL_OFFLINE')
    expect(mirror.requests).toEqual([])
  })
})

describe('the hub and proxies', () => {
  test('HF_ENDPOINT gets the token, and the host that it redirects to does not', async () => {
    const storage = await mirrorOf()
    const hub = await mirrorOf((_, response) =>
      response.writeHead(302, { location: storage.url }).end(),
    )
    vi.stubEnv('HF_ENDPOINT', `${hub.url}/`)
    vi.stubEnv('HF_TOKEN', 'hf_placeholder')
    const source = sourceIn(scratch())
    await source.get(FILE)
    expect(hub.requests[0].authorization).toBe('Bearer hf_placeholder')
    expect(storage.requests[0].authorization).toBeUndefined()
    expect(source.lines.join('\n')).not.toContain('hf_placeholder')
  })

  test('neither a mirror nor another host gets the token', () => {
    vi.stubEnv('HF_TOKEN', 'hf_placeholder')
    expect(resolveSource(FILE.url, undefined).headers.authorization).toBe('Bearer hf_placeholder')
    expect(resolveSource(FILE.url, 'http://127.0.0.1:1/hub').headers.authorization).toBeUndefined()
    expect(
      resolveSource('http://127.0.0.1:1/a.json', undefined).headers.authorization,
    ).toBeUndefined()
  })

  test("a mirror's password becomes a header and leaves the URL", () => {
    const { url, headers } = resolveSource(FILE.url, 'http://ana:p%40ss@127.0.0.1:1/hub/')
    expect(url).toBe('http://127.0.0.1:1/hub/datasets/demo/resolve/abc/data/items.json')
    expect(headers.authorization).toBe(`Basic ${btoa('ana:p@ss')}`)
  })

  test('HTTP_PROXY carries the transfer, unless NO_PROXY names the host', async () => {
    const [mirror, proxy] = [await mirrorOf(), await mirrorOf()]
    vi.stubEnv('HTTP_PROXY', proxy.url)
    await sourceIn(scratch(), { mirror: mirror.url }).get(FILE)
    expect([proxy.requests.length, mirror.requests.length]).toEqual([1, 0])
    vi.stubEnv('NO_PROXY', '127.0.0.1')
    await sourceIn(scratch(), { mirror: mirror.url }).get(FILE)
    expect([proxy.requests.length, mirror.requests.length]).toEqual([1, 1])
  })
})

describe("the user's own copies", () => {
  const offline = { offline: true }

  test('in UTF-16 without a mark are refused for that reason', async () => {
    const folder = scratch({ 'datasets/data/items.json': Buffer.from(String(BODY), 'utf16le') })
    await expect(sourceIn(folder, offline).get(FILE)).rejects.toThrow('without a byte order mark')
  })

  test.each([
    ['datasets/items.json', BODY],
    ['datasets/Demo-main/data/items.json', BODY],
    ['datasets/items.json', `\ufeff${BODY.toString().replaceAll('\n', '\r\n')}`],
    ['datasets/items.json', Buffer.from(`\ufeff${BODY.toString().trim()}`, 'utf16le')],
  ])('are found as %s, however they were saved (%#)', async (name, content) => {
    const folder = scratch({ [name]: content })
    expect(await sourceIn(folder, offline).get(FILE)).toBe(join(folder.root, name))
  })

  test('are told apart by their folders where there is no hash', async () => {
    const folder = scratch({
      'datasets/demo/other/items.json': '1',
      'datasets/demo/data/items.json': '2',
    })
    expect(readFileSync(await sourceIn(folder, offline).get(UNPINNED), 'utf8')).toBe('2')
  })

  test.each([
    ['[{"n":1}]', /is cut short or was edited.*MEMTRIAL_DATASET/],
    ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
  ])('are never passed off as the pinned file: %j', async (content, message) => {
    const folder = scratch({ 'datasets/demo/data/items.json': content })
    await expect(sourceIn(folder, offline).get(FILE)).rejects.toThrow(message)
  })

  test('are not looked for among the samples', async () => {
    const folder = scratch({ 'datasets/samples/demo/data/items.json': BODY })
    expect(await sourceIn(folder, offline).find(FILE)).toBeUndefined()
  })
})
