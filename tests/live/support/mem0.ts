import { expect, test } from 'vitest'
import { SESSIONS } from '../../quick/adapters/kit/drive.ts'
import { describeGateway, reworded } from './gateway.ts'
import { embed } from './model.ts'
import { filledStore } from './store.ts'
import { openStore } from './suite.ts'

export const CUT_REPLY = '{"memory": [{"id": "0", "text": "a"}, {"id": "1", "te'

/** Makes a memory of every new message. */
export function extract({ user }) {
  const lines = user.split('## New Messages')[1].match(/(?<=^(?:user|assistant): ).+/gm)
  return { memory: lines.map((text, index) => ({ id: String(index), text })) }
}

/** Words each memory anew, and dates it as a model does that takes the prompt's date for the session's. */
export function extractAtRandom(request) {
  const [today] = /(?<=## Current Date\n).+/.exec(request.user)
  const memory = extract(request).memory.filter(() => Math.random() < 0.9)
  return { memory: memory.map(({ id, text }) => ({ id, text: `${reworded(text)} (${today})` })) }
}

export const chatRequests = (model) =>
  model.requests.filter(({ path }) => path === '/chat/completions').map(({ body }) => body)

export function expectDayAndPeopleInPrompt({ messages: [system, user] }) {
  expect(user.content).toMatch(/## Custom Instructions\n.*written on 8 May 2023/s)
  expect(user.content).toContain('assistant: [8 May 2023] Ben: My sister')
  // The adapters rely on these two rules of Mem0's.
  expect(system.content).toMatch(/custom_instructions.*highest priority/)
  expect(system.content).toMatch(/named speakers.*"assistant" role/)
}

/** What the Python and Node libraries share. `setUp(options, script)` also returns the `model`. */
export function describeLibrary(name, setUp) {
  describeGateway(name, () => setUp({}, { chat: extractAtRandom }))

  test('the extractor gets the session’s day, in a request that the default model takes', async () => {
    const system = await setUp({ instructions: 'Only pets.' })
    await filledStore(name, system, { sessions: [SESSIONS[0]] })
    const [request] = chatRequests(system.model)
    expectDayAndPeopleInPrompt(request)
    expect(request.messages[1].content).toContain('Only pets.')
    expect(request).toMatchObject({ model: 'gpt-6-luna', reasoning_effort: 'none' })
    expect(request).not.toHaveProperty('max_tokens')
  })

  test('another model is sent no reasoning effort', async () => {
    const system = await setUp()
    await filledStore(name, system, { options: { llm: { baseUrl: system.model.url, model: 'm' } } })
    expect(chatRequests(system.model)[0]).not.toHaveProperty('reasoning_effort')
  })

  test('an unreadable extraction is an error, and an empty one is not', async () => {
    let reply = ''
    const probe = await openStore(name, await setUp({}, { chat: () => reply }))
    for (reply of ['', 'Sorry, no.', CUT_REPLY, '{"facts": ["a"]}', '{"memory": ["a"]}']) {
      await expect(probe.say('We adopted a puppy.')).rejects.toThrow('did not answer with JSON')
    }
    for (reply of ['{"memory": []}', '{}']) await probe.say('Hello.')
  })

  test('a memory that could not be embedded is an error', async () => {
    const embeddings = ({ input }) => {
      if (String(input) === 'A fact') throw new Error('refused')
      return { data: [{ index: 0, embedding: embed(String(input), 8) }] }
    }
    const chat = () => ({ memory: [{ id: '0', text: 'A fact' }] })
    const system = await setUp({}, { chat, routes: { '/embeddings': embeddings } })
    await expect((await openStore(name, system)).say('We adopted a puppy.')).rejects.toThrow(
      'refused',
    )
  })
}
