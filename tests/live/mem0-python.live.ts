import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { verdict } from '../support/model-server.ts'
import { pythonEnv } from './support/install.ts'
import { chatRequests, describeLibrary, extract } from './support/mem0.ts'
import { startModel } from './support/model.ts'
import { ROOT, run, scratchFolder } from './support/process.ts'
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

test('the README’s gate passes', async () => {
  const [line] = /^.*--adapter mem0-python.*$/m.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))
  const chat = (request) =>
    request.user.includes('## New Messages') ? extract(request) : verdict(true)
  const { env, model } = await setUp({}, { chat })
  const HOME = scratchFolder()
  const folders = { MEMTRIAL_OUT: HOME, MEMTRIAL_CACHE: HOME, XDG_DATA_HOME: HOME }
  const output = await run(line, [], {
    shell: true,
    env: { ...env, ...folders, OPENAI_BASE_URL: model.url, OPENAI_API_KEY: model.key },
  })
  expect(output).toMatch(/of the backend's \d+ model calls came from the cache.*Gate passed/s)
})
