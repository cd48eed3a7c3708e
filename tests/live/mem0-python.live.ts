import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { pythonEnv } from './support/install.ts'
import { chatRequests, describeLibrary, extract } from './support/mem0.ts'
import { startModel } from './support/model.ts'
import { scratchFolder } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive, describeOddInput } from './support/suite.ts'

const NAME = 'mem0-python'

async function setUp(options = {}, script = {}) {
  const { python } = await pythonEnv(NAME, ['mem0ai==2.2.1'])
  const model = await startModel({ chat: extract, ...script })
  const endpoint = { baseUrl: model.url }
  return {
    options: { llm: endpoint, embedder: endpoint, folder: scratchFolder(), ...options },
    env: { MEMTRIAL_PYTHON: python },
    check: { outage: model.outage },
    model,
  }
}

describeLive(NAME, () => setUp())
describeLive(`${NAME} without extraction`, () => setUp({ infer: false }), { sample: false })
describeOddInput(NAME, () => setUp())
describeLibrary(NAME, setUp)

test('an OpenRouter key diverts no call, and the user’s home stays empty', async () => {
  const system = await setUp()
  const other = await startModel()
  const HOME = scratchFolder()
  const env = { ...system.env, HOME, OPENROUTER_API_KEY: 'key', OPENROUTER_API_BASE: other.url }
  const { adapter } = await filledStore(NAME, { ...system, env })
  expect(other.requests).toEqual([])
  expect(chatRequests(system.model)).toHaveLength(2)
  expect(readdirSync(HOME)).toEqual([])
  expect(adapter.version).toBe('2.2.1, vectors, gpt-6-luna, text-embedding-3-small')
})
