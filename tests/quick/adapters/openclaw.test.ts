import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import openclaw from '../../../adapters/openclaw.ts'
import { checkAdapter } from '../../../src/adapter/conformance/check.ts'
import { readBody, sendJson, serve } from '../../support/server.ts'
import { ingest, longSession, newCall, newScope, QUERY, SESSIONS } from './kit/drive.ts'

const BACKENDS = ['memory-core', 'memory-lancedb', 'memory-lancedb-pro']
const FILES = {
  'openclaw/package.json': '{ "version": "2026.9.6" }',
  'openclaw/openclaw.mjs': `import '${new URL('doubles/openclaw.js', import.meta.url)}'`,
  'openclaw/dist/extensions/memory-core/index.js': '',
  '@openclaw/memory-lancedb/package.json': '{ "version": "1.0.0" }',
  '@openclaw/memory-lancedb/openclaw.plugin.json': '{}',
  'memory-lancedb-pro/package.json': '{ "version": "1.0.0" }',
  'memory-lancedb-pro/openclaw.plugin.json': '{}',
}

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'memtrial-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, 'node_modules', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
  return folder
}

async function start({ scope = {}, embedder = {}, ...options } = {}) {
  const model = { calls: [], isDown: false }
  const { url } = await serve(async (request, response) => {
    model.calls.push(JSON.parse(await readBody(request)))
    sendJson(response, model.isDown ? 500 : 200, {})
  })
  const adapter = await openclaw({
    installDir: folderWith(FILES),
    llm: { baseUrl: url, model: 'first' },
    embedder: { baseUrl: url, ...embedder },
    ...options,
  })
  const call = newCall()
  onTestFinished(() => adapter.close(call))
  return { adapter, model, call, store: await adapter.open(newScope(scope), call) }
}

describe.each(BACKENDS)('openclaw with %s', (backend) => {
  test('passes the conformance suite', async () => {
    const { adapter, model } = await start({ backend })
    const outage = () => {
      model.isDown = true
      return () => {
        model.isDown = false
      }
    }
    const results = await checkAdapter(adapter, { pollMs: 1, outage })
    expect(results.filter(({ status }) => status === 'failed')).toEqual([])
    expect(results.map(({ status }) => status)).toContain('passed')
  })

  test('a kept corpus is searched without being embedded again', async () => {
    const scope = { keepIn: folderWith() }
    await ingest((await start({ backend, scope })).store, [longSession(30)])
    const { store, model, call } = await start({ backend, scope })
    const hits = await store.search({ text: 'pebble p9x', topK: 20 }, call)
    expect(hits).toHaveLength(20)
    expect(hits[0]).toMatchObject({
      text: '[8 May 2023] Ben: I found pebble p9x.',
      turnIds: ['n9'],
      time: SESSIONS[0].time,
    })
    expect(model.calls.map(({ input }) => input)).toEqual(['pebble p9x'])
  })

  test('a failing embedder fails the ingestion', async () => {
    const { store, model } = await start({ backend })
    model.isDown = true
    await expect(ingest(store)).rejects.toMatchObject({ name: 'CallError' })
  })
})

test('the agent answers with the chosen model, and with no tool that writes', async () => {
  const { store, model, call } = await start({ backend: 'memory-lancedb', gatewayModel: 'second' })
  await ingest(store)
  expect(await store.answer({ text: 'greyhound', topK: 5 }, call)).toEqual({
    text: 'memtrial/second: [8 May 2023] Ana: I adopted a greyhound called Biscuit.',
    usage: { inputTokens: 7, outputTokens: 3 },
  })
  expect(model.calls.at(-1).config.tools.allow).toEqual(['memory_recall'])
  model.isDown = true
  await expect(store.answer(QUERY, call)).rejects.toMatchObject({ kind: 'transient' })
})

test('Pro gets its settings, and by default neither drops nor ages a hit', async () => {
  const retrieval = { bm25Weight: 0.5 }
  const { store, model } = await start({ backend: 'memory-lancedb-pro', retrieval })
  await ingest(store)
  expect(model.calls[0].config.plugins.entries['memory-lancedb-pro'].config).toMatchObject({
    retrieval: { bm25Weight: 0.5, minScore: 0, hardMinScore: 0, rerank: 'none' },
    decay: { searchBoostMin: 1 },
  })
})

test('OpenClaw sees nothing of the user’s state, and leaves nothing behind', async () => {
  const theirs = folderWith()
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ['HOME', 'OPENCLAW_STATE_DIR', 'OPENCLAW_CONFIG_PATH', 'OPENCLAW_HOME']) {
    vi.stubEnv(name, theirs)
  }
  const { adapter, store, model, call } = await start()
  await ingest(store)
  const { env, pid } = model.calls.at(-1)
  expect(Object.values(env).join()).not.toContain(theirs)
  await adapter.close(call)
  expect(existsSync(env.HOME)).toBe(false)
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
})

test('an idle gateway makes room for another, and starts again when it is needed', async () => {
  const { adapter, store, model, call } = await start({ maxGateways: 1 })
  await ingest(store)
  const { pid } = model.calls.at(-1)
  await ingest(await adapter.open(newScope(), call))
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
  expect(await store.search(QUERY, call)).toHaveLength(1)
})

test('a plugin that did not load is an error', async () => {
  const embedder = { model: 'unloadable' }
  const { store } = await start({ backend: 'memory-lancedb-pro', embedder })
  await expect(ingest(store)).rejects.toThrow('OpenClaw did not load memory-lancedb-pro')
})

test('a corpus of another backend is refused', async () => {
  const scope = { keepIn: folderWith() }
  await ingest((await start({ scope })).store)
  const { store, call } = await start({ backend: 'memory-lancedb', scope })
  await expect(store.search(QUERY, call)).rejects.toThrow('Use the same options, or ingest again')
})

test('a missing installation gives the command that cures it', async () => {
  await expect(start({ installDir: folderWith() })).rejects.toThrow(
    /npm install --ignore-scripts --prefix ".+" openclaw@2026/,
  )
})
