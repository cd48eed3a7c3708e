import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ingest, longSession, newCall, newScope, QUERY } from '../quick/adapters/kit/drive.ts'
import { condaEnv, npmEnv } from './support/install.ts'
import { startModel, toolCalls } from './support/model.ts'
import { scratchFolder } from './support/process.ts'
import { createAdapter, describeLive, runSample } from './support/suite.ts'

// The later release no longer bundles memory-lancedb.
const PACKAGES = {
  '2026.9.6': [],
  '2026.4.2': ['@lancedb/lancedb@0.27.2', 'apache-arrow@18.1.0'],
}
const LEGS = [
  ['memory-core', '2026.9.6'],
  ['memory-lancedb', '2026.4.2'],
]

const slowCall = () => newCall({ signal: AbortSignal.timeout(900_000) })

/** An agent that searches its memory once, and then repeats what the tool told it. */
function agent({ body, user }) {
  const result = body.messages.findLast(({ role }) => role === 'tool')
  if (result) return JSON.stringify(result.content)
  const [tool] = body.tools.filter((one) => /search|recall/.test(one.function.name))
  return toolCalls(tool.function.name, { query: user.slice(-200) })
}

async function setUp(backend, version, options = {}) {
  const node = await condaEnv('node-24', ['nodejs=24.16'])
  const packages = [`openclaw@${version}`, ...PACKAGES[version]]
  const { folder } = await npmEnv(`openclaw-${version}`, packages, { args: ['--ignore-scripts'] })
  const model = await startModel({ chat: agent })
  const endpoint = { baseUrl: model.url, apiKey: model.key }
  return {
    model,
    env: { OPENCLAW_INSTALL_DIR: folder, OPENCLAW_NODE: node.bin('node') },
    options: {
      backend,
      llm: { ...endpoint, model: 'first' },
      embedder: { ...endpoint, dimensions: model.dimensions },
      ...options,
    },
    check: { outage: model.outage },
  }
}

function contentsOf(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'))
}

for (const [backend, version] of LEGS) {
  describeLive(`openclaw ${backend} ${version}`, () => setUp(backend, version))
}

test.each(LEGS)('the agent answers from %s, in a new chat each time', async (...leg) => {
  const system = await setUp(...leg, { gatewayModel: 'second' })
  const call = slowCall()
  const store = await (await createAdapter('openclaw', system)).open(newScope(), call)
  await ingest(store, undefined, call)

  const answer = await store.answer({ ...QUERY, text: 'Name the greyhound' }, call)
  expect(answer.text).toContain('Biscuit')
  expect(answer.usage).toEqual({ inputTokens: 2, outputTokens: 2 })

  await store.answer({ ...QUERY, text: 'Which lessons?' }, call)
  const { body } = system.model.requests.findLast(({ path }) => path === '/chat/completions')
  expect(body.model).toBe('second')
  expect(JSON.stringify(body.messages)).not.toContain('Name the greyhound')
  for (const tool of body.tools) expect(tool.function.name).toMatch(/^memory_(search|get|recall)$/)

  system.model.outage()
  await expect(store.answer(QUERY, call)).rejects.toMatchObject({ name: 'CallError' })
})

test('the default model is asked not to reason', async () => {
  const system = await setUp('memory-core', '2026.9.6')
  system.options.llm.model = undefined
  const call = slowCall()
  const store = await (await createAdapter('openclaw', system)).open(newScope(), call)
  await ingest(store, undefined, call)
  await store.answer(QUERY, call)
  const { body } = system.model.requests.findLast(({ path }) => path === '/chat/completions')
  expect(body).toMatchObject({ model: 'gpt-6-luna', reasoning_effort: 'none' })
})

test.each(LEGS)('a prebuilt %s corpus is searched, never written', async (...leg) => {
  const system = await setUp(...leg)
  const call = slowCall()
  const [built, moved] = [scratchFolder(), scratchFolder()]
  const builder = await createAdapter('openclaw', system)
  await ingest(await builder.open(newScope({ keepIn: built }), call), undefined, call)
  await builder.close(call)
  cpSync(built, moved, { recursive: true })
  const before = contentsOf(moved)
  system.model.requests.length = 0

  const reader = await createAdapter('openclaw', system)
  const [hit] = await (await reader.open(newScope({ keepIn: moved }), call)).search(QUERY, call)

  expect(hit.turnIds).toContain('t1')
  expect(JSON.stringify(system.model.requests)).not.toContain('Biscuit')
  expect(contentsOf(moved)).toEqual(before)
  expect(before.join()).not.toContain(system.model.key)
})

test('memory-lancedb can be given the very chunks of memory-core', async () => {
  const call = slowCall()
  const chunksOf = async (backend) => {
    const system = await setUp(backend, '2026.4.2', { chunks: 'memory-core' })
    const store = await (await createAdapter('openclaw', system)).open(newScope(), call)
    await ingest(store, [longSession(120)], call)
    const hits = await store.search({ text: 'pebble', topK: 50 }, call)
    return hits.map(({ text, turnIds }) => JSON.stringify({ text, turnIds })).sort()
  }
  const chunks = await chunksOf('memory-core')
  expect(chunks.length).toBeGreaterThan(2)
  expect(await chunksOf('memory-lancedb')).toEqual(chunks)
})

test('the gateway answers the LoCoMo sample', async () => {
  const system = await setUp('memory-core', '2026.9.6')
  const settings = { MEMTRIAL_ANSWERER: 'adapter', MEMTRIAL_LIMIT: '3' }
  const { summary, records } = await runSample('openclaw', { ...system, settings })
  expect(summary).toMatchObject({ complete: true, counts: { scored: 3, errors: 0 } })
  for (const { answer } of records) expect(answer).toContain('memory/session_')
})

test('a Node.js that is too old names its cure', async ({ skip }) => {
  skip(Number.parseInt(process.versions.node, 10) >= 24)
  const system = await setUp('memory-core', '2026.9.6', { node: process.execPath })
  const store = await (await createAdapter('openclaw', system)).open(newScope(), slowCall())
  await expect(ingest(store)).rejects.toThrow('Set OPENCLAW_NODE')
})
