import { join } from 'node:path'
import { expect, test } from 'vitest'
import { longSession, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { pythonEnv } from './support/install.ts'
import { emptiest, startModel } from './support/model.ts'
import { filledStore } from './support/store.ts'
import { describeLive } from './support/suite.ts'
import { offlineTiktoken } from './support/tiktoken.ts'

// Oracle's database is in no package registry, so oracle/sitecustomize.py stands in for it.

const NAME = 'oracle-agent-memory'

const install = () => pythonEnv(NAME, ['oracleagentmemory==26.8.0'])

/** Makes a fact of every message, worded so that it is not taken for one in a later prompt. */
function extractor({ schema, prompt }) {
  if (!schema?.properties.memories) return undefined
  const blank = emptiest(schema.properties.memories.items)
  const lines = new Set(prompt.match(/\[\d+ \w+ \d{4}\] \w+: [^"<\n]+/g))
  const facts = [...lines].map((line) => line.replace(': ', ' said: '))
  const memories = facts.map((text) => ({ ...blank, text, record_type: 'fact' }))
  return { thoughts: null, memories }
}

async function setUp(chat = extractor) {
  const { python } = await install()
  const model = await startModel({ chat })
  const endpoint = { baseUrl: model.url, apiKey: model.key }
  return {
    model,
    env: {
      ...(await offlineTiktoken()),
      MEMTRIAL_PYTHON: python,
      PYTHONPATH: join(import.meta.dirname, 'oracle'),
      PYTHONDONTWRITEBYTECODE: '1',
      ORACLE_MEMORY_DB_USER: 'unused',
      ORACLE_MEMORY_DB_PASSWORD: 'unused',
      ORACLE_MEMORY_DB_CONNECT_STRING: '127.0.0.1:1/unused',
    },
    options: { llm: endpoint, embedder: endpoint },
    check: { outage: model.outage },
  }
}

describeLive(NAME, () => setUp())

test('without extraction, the turns are listed and traced', async () => {
  const store = await filledStore(NAME, await setUp(), { options: { extract: false } })
  expect(await store.list()).toHaveLength(3)
  const [hit] = await store.search('greyhound')
  expect(hit).toMatchObject({ turnIds: ['t1'], sessionId: 's1', time: SESSIONS[0].time })
})

test('extracted memories keep their session’s date', async () => {
  const store = await filledStore(NAME, await setUp())
  const memories = await store.list()
  expect(memories).toHaveLength(3)
  expect(memories[0].text).toBe('[8 May 2023] Ana said: I adopted a greyhound called Biscuit.')
  expect(memories[0]).toMatchObject({ sessionId: 's1', time: SESSIONS[0].time })
})

test('the default model is asked not to reason, and both people are users', async () => {
  const system = await setUp()
  await filledStore(NAME, system)
  const { body } = system.model.requests.find(({ path }) => path === '/chat/completions')
  expect(body).toMatchObject({ model: 'gpt-6-luna', reasoning_effort: 'none' })
  expect(JSON.stringify(body.messages)).toMatch(/\buser\b[^[]{0,120}\[8 May 2023\] Ben/)
  expect(JSON.stringify(body.messages)).not.toMatch(/assistant[^[]{0,120}\[8 May 2023\] Ben/)
})

test('the extractor reads all of a session that is longer than its token limit', async () => {
  const system = await setUp(() => ({ thoughts: null, memories: [] }))
  const session = longSession(80)
  for (const turn of session.turns) turn.text += ' so it goes'.repeat(700)
  await filledStore(NAME, system, { sessions: [session] })
  const extractions = system.model.requests.filter(
    ({ body }) => body.response_format?.json_schema?.schema.properties.memories,
  )
  expect(new Set(JSON.stringify(extractions).match(/\bp\d+x\b/g)).size).toBe(80)
})

test('a model’s refusal comes through with its status', async () => {
  const system = await setUp(() => {
    throw new Error('a staged failure')
  })
  await expect(filledStore(NAME, system)).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('a staged failure'),
  })
})

test('an extraction that cannot be read is an error', async () => {
  const system = await setUp(() => 'no JSON')
  await expect(filledStore(NAME, system)).rejects.toThrow('invalid structured output')
})
