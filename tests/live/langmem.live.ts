import { expect, test } from 'vitest'
import { SESSIONS } from '../quick/adapters/kit/drive.ts'
import { describeGateway, reworded } from './support/gateway.ts'
import { pythonEnv } from './support/install.ts'
import { startModel, toolCalls } from './support/model.ts'
import { scratchFolder } from './support/process.ts'
import { filledStore } from './support/store.ts'
import { describeLive, describeOddInput, openStore } from './support/suite.ts'

// LangMem sets no upper bounds of its own.
const PACKAGES = [
  'langmem==0.0.30',
  'langchain==1.7.1',
  'langchain-core==1.9.6',
  'langchain-openai==1.8.11',
  'langgraph==1.3.6',
  'numpy==2.4.6',
  'orjson==3.13.0',
  'trustcall==0.0.39',
]

/** Makes a memory of every message. */
function chat({ user }) {
  const session = /<session_[\w-]+>(.*)<\/session_/s.exec(user)[1]
  const lines = session.match(/^(?:\[.*?\] )?\w+: .+/gm)
  return toolCalls('Memory', ...lines.map((content) => ({ content })))
}

/** Words each memory anew, and revises an earlier one by its random id. */
function chatAtRandom(request) {
  const calls = chat(request).map((call) => JSON.parse(call.function.arguments))
  const made = toolCalls('Memory', ...calls.map(({ content }) => ({ content: reworded(content) })))
  const [, id] = /<instance id=([\w-]+)/.exec(request.prompt) ?? []
  const patches = [{ op: 'replace', path: '/content', value: reworded('A revised memory') }]
  if (id)
    made.push(...toolCalls('PatchDoc', { json_doc_id: id, planned_edits: 'Revise.', patches }))
  return made
}

async function setUp(script = {}) {
  const { python } = await pythonEnv('langmem', PACKAGES)
  const model = await startModel({ chat, ...script })
  const endpoint = { baseUrl: model.url }
  return {
    options: { llm: endpoint, embedder: endpoint, folder: scratchFolder() },
    env: { MEMTRIAL_PYTHON: python, LANGSMITH_TRACING: 'false' },
    check: { outage: model.outage },
    model,
  }
}

describeLive('langmem', setUp)
describeOddInput('langmem', setUp)
describeGateway('langmem', () => setUp({ chat: chatAtRandom }))

test('both people are human to the extractor, in a request that the default model takes', async () => {
  const system = await setUp()
  await filledStore('langmem', system, { sessions: [SESSIONS[0]] })
  const { body } = system.model.requests.find(({ path }) => path === '/chat/completions')
  expect(body).toMatchObject({ model: 'gpt-6-luna', reasoning_effort: 'none' })
  expect(body.messages[1].content).toMatch(/Human Message.*Ana: .*Ben: /s)
  expect(body.messages[1].content).not.toContain('Ai Message')
})

test.each([
  ['is cut', () => cutCall(), 'cut or unreadable'],
  ['is refused', () => Promise.reject(new Error('a staged refusal')), 'a staged refusal'],
])('a reply to a later session that %s is an error', async (_, fault, message) => {
  const isLater = ({ user }) => user.includes('kitten')
  const system = await setUp({ chat: (request) => (isLater(request) ? fault() : chat(request)) })
  const probe = await openStore('langmem', system)
  await probe.say('We adopted a puppy.')
  await expect(probe.say('We adopted a kitten.')).rejects.toThrow(message)
  expect(system.model.requests.length).toBeLessThan(10)
})

function cutCall() {
  const calls = toolCalls('Memory', {})
  calls[0].function.arguments = '{"content": "We adop'
  return calls
}
