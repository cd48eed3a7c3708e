// Needs a running Mem0 server: see docs/adapters/mem0.md.
import { describe, expect, onTestFinished, test } from 'vitest'
import { longSession, SESSIONS } from '../quick/adapters/kit/drive.ts'
import { CUT_REPLY, chatRequests, expectDayAndPeopleInPrompt, extract } from './support/mem0.ts'
import { embed, startModel } from './support/model.ts'
import { filledStore } from './support/store.ts'
import { describeLive, runCheck } from './support/suite.ts'

const { LIVE_MEM0_URL, LIVE_MEM0_CREDENTIAL = '', LIVE_MEM0_MODEL_PORT = 18201 } = process.env
const DIMENSIONS = 1536
const MAX_EMBEDDED_CHARACTERS = 32_000

const usual = { chat: extract, isRefused: (_text) => false }
let script = usual

function stage(changes) {
  script = { ...usual, ...changes }
  onTestFinished(() => {
    script = usual
  })
}

function embeddings({ input }) {
  const isRefused = (text) => text.length > MAX_EMBEDDED_CHARACTERS || script.isRefused(text)
  if (input.some(isRefused)) throw new Error('a staged refusal')
  return { data: input.map((text, index) => ({ index, embedding: embed(text, DIMENSIONS) })) }
}

describe.runIf(LIVE_MEM0_URL)('a running server', async () => {
  const model = await startModel({
    port: LIVE_MEM0_URL ? Number(LIVE_MEM0_MODEL_PORT) : 0,
    chat: (request) => script.chat(request),
    routes: { '/embeddings': embeddings },
  })
  const system = {
    options: { edition: 'server' },
    env: { MEM0_BASE_URL: LIVE_MEM0_URL, MEM0_API_KEY: LIVE_MEM0_CREDENTIAL },
    check: { outage: model.outage },
  }

  async function listAfter(...sessions) {
    const { list, call, store } = await filledStore('mem0', system, { sessions })
    return list().finally(() => call(store.clear))
  }

  describeLive('mem0', () => system)
  const verbatim = { ...system, options: { edition: 'server', infer: false } }
  describeLive('mem0 without extraction', () => verbatim, { sample: false })

  test('passes memtrial check', () => runCheck('mem0', system))

  test('the extractor gets the session’s day', async () => {
    await listAfter(SESSIONS[0])
    expectDayAndPeopleInPrompt(chatRequests(model).at(-1))
  })

  test('a session too long to embed is stored whole', async () => {
    expect(await listAfter(longSession(800))).toHaveLength(800)
  })

  test('a session is stored whole though long replies are cut', async () => {
    stage({
      chat: (request) => (extract(request).memory.length > 5 ? CUT_REPLY : extract(request)),
    })
    expect(await listAfter(longSession(16))).toHaveLength(16)
  })

  test('a reply that is always cut is an error', async () => {
    stage({ chat: () => CUT_REPLY })
    await expect(listAfter(SESSIONS[0])).rejects.toThrow('stored nothing')
  })

  test('memories that cannot be embedded are an error', async () => {
    stage({ isRefused: (text) => !/^(user|assistant): /.test(text) })
    await expect(listAfter(SESSIONS[0])).rejects.toThrow('stored nothing')
  })

  test('a session that says nothing new is no error', async () => {
    expect(await listAfter(SESSIONS[0], { ...SESSIONS[0], id: 's2' })).toHaveLength(2)
  })
})
