import { readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { pythonEnv } from './support/install.ts'
import { startModel } from './support/model.ts'
import { ROOT } from './support/process.ts'
import { createAdapter, describeLive } from './support/suite.ts'

const page = readFileSync(join(ROOT, 'docs', 'adapters', 'mcp.md'), 'utf8')
const [BASIC, SERVICE] = [...page.matchAll(/```json(.*?)```/gs)].map(([, json]) => JSON.parse(json))

async function pathWith(name, requirement) {
  const { bin } = await pythonEnv(name, [requirement], { python: '3.12' })
  return bin('') + delimiter + process.env.PATH
}

async function basicMemory(more = {}) {
  const model = await startModel()
  const env = {
    PATH: await pathWith('basic-memory', 'basic-memory==0.24.1'),
    BASIC_MEMORY_SEMANTIC_EMBEDDING_PROVIDER: 'openai',
    BASIC_MEMORY_SEMANTIC_EMBEDDING_API_BASE: model.url,
    BASIC_MEMORY_SEMANTIC_EMBEDDING_API_KEY: model.key,
    BASIC_MEMORY_SEMANTIC_EMBEDDING_DIMENSIONS: String(model.dimensions),
  }
  return { options: { ...BASIC, ...more }, env }
}

async function memoryService() {
  const PATH = await pathWith('mcp-memory-service', 'mcp-memory-service[ml]==12.4.0')
  return { options: SERVICE, env: { PATH, HF_HUB_DISABLE_TELEMETRY: '1' } }
}

const overHttp = {
  command: `${BASIC.command} --transport streamable-http --host 127.0.0.1 --port {port}`,
  url: 'http://127.0.0.1:{port}/mcp',
}

describeLive('mcp basic-memory', basicMemory)
describeLive('mcp basic-memory over HTTP', () => basicMemory(overHttp), { sample: false })
describeLive('mcp mcp-memory-service', memoryService)

test.each([
  [basicMemory, /"add": \{\s+"tool": "write_note".*"tool": "search_notes"/s],
  [memoryService, /"add": \{\s+"tool": "memory_store".*"tool": "memory_search"/s],
])('the proposal names the right tools', async (setUp, tools) => {
  const { options, env } = await setUp()
  const unmapped = { command: options.command, env: options.env }
  await expect(createAdapter('mcp', { options: unmapped, env })).rejects.toThrow(tools)
})
