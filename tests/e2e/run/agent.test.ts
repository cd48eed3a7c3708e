import { expect, test } from 'vitest'
import { readPrompts } from '../../../src/results/calls.ts'
import { createSpyProject, outcomeOf, positionIn } from '../../support/fixtures.ts'
import { completion, startModel, verdict } from '../../support/model-server.ts'

let ids = 0
function searching({ body, prompt }, ...queries) {
  const reply = completion(null, body.model, prompt, 'tool_calls')
  reply.choices[0].message.tool_calls = queries.map((query) => ({
    id: `id${ids++}`,
    type: 'function',
    function: { name: 'search', arguments: JSON.stringify({ query }) },
  }))
  return { status: 200, body: reply }
}

/** Looks for the kettle first, then for the thing that is asked about. */
function agent(call) {
  const results = call.body.messages.filter(({ role }) => role === 'tool')
  const thing = /Where is the (\w+)/.exec(call.prompt)[1]
  if (results.length < 2) return searching(call, results.length === 0 ? 'kettle0' : thing)
  return `shelf ${positionIn(call.prompt)}`
}

const projectWith = (model) =>
  createSpyProject({ model, conversations: 1, env: { MEMTRIAL_ANSWERER: 'agent' } })

test('an agent is traced, labelled, cached and replayed', async () => {
  const model = await startModel({ answer: agent, judge: () => verdict(false) })
  const project = projectWith(model)
  const { code, output } = await project.run({}, ['--reporter=default'])
  expect(code, output).toBe(0)
  expect(model.takeCounts()).toEqual({ answer: 30, judge: 10 })

  const first = project.lastRun()
  const [kettle, lantern] = first.records
  expect(kettle.queries.map(({ hits }) => hits)).toEqual([[0], [0]])
  expect(lantern).toMatchObject({
    queries: [
      { text: 'kettle0', hits: [0] },
      { text: 'lantern0', hits: [1] },
    ],
    memoryCount: 2,
    answer: 'shelf 1',
    scores: { evidenceRecall: 1 },
    usage: { answer: { calls: 3 } },
  })
  expect(lantern.scores.contextTokens).toBeGreaterThan(1.8 * kettle.scores.contextTokens)
  expect(first.manifest.fingerprint.agentSteps).toBe(5)
  expect(first.summary).toMatchObject({ answerer: 'agent (answer-model)', searches: { n: 20 } })
  expect(output).toContain('Search 2: "lantern0" found memory 2')
  expect(first.read('report.md')).toMatch(/lantern0 +\| memory 2/)
  const { messages } = readPrompts(first.folder, kettle.id)[2]
  expect(messages.at(-1)).toMatchObject({
    role: 'tool',
    content: 'Found again, and shown above: 1.',
  })

  await project.run()
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 0 })
  expect(outcomeOf(project.lastRun())).toEqual(outcomeOf(first))

  project.takeCalls()
  await project.run({ MEMTRIAL_REPLAY: first.folder, MEMTRIAL_ANSWERER: '' })
  expect(project.takeCalls()).toEqual([])
  expect(project.lastRun().manifest.fingerprint).toEqual(first.manifest.fingerprint)
  expect(project.lastRun().records[1].queries).toEqual(lantern.queries)

  const plain = await project.run({
    MEMTRIAL_ANSWERER: 'model',
    MEMTRIAL_BASELINE: first.folder,
    MEMTRIAL_BASELINE_METRIC: 'evidenceRecall',
  })
  expect(plain.code).toBe(2)
  expect(plain.output).toContain("agent's steps")
})

test('the budget stops an agent midway, and a resume pays for nothing twice', async () => {
  const model = await startModel({ answer: agent })
  const project = projectWith(model)
  const env = {
    MEMTRIAL_CACHE_MODE: 'off',
    MEMTRIAL_CONCURRENCY: '1',
    MEMTRIAL_PRICES: JSON.stringify({ 'answer-model': { input: 100, output: 1 } }),
  }
  expect((await project.run({ ...env, MEMTRIAL_BUDGET: '0.3' })).code).toBe(2)
  const paid = model.takeCounts().answer
  expect(paid).toBeGreaterThan(0)
  expect(paid).toBeLessThan(30)

  project.takeCalls()
  expect((await project.run(env)).code).toBe(0)
  expect(project.takeCalls('add')).toEqual([])
  expect(paid + model.takeCounts().answer).toBe(30)
  expect(project.runs()).toHaveLength(1)
  expect(project.lastRun().summary.tokens.answer.calls).toBe(30)
})

test('steps are limited, and a model that will not search gets no score', async () => {
  const model = await startModel({
    answer(call) {
      if (positionIn(call.prompt) === 0 || call.body.tool_choice === 'none') return 'No idea'
      return searching(call, 'kettle0', '', 'violin0', 'ladder0')
    },
  })
  const project = projectWith(model)
  await project.run({ MEMTRIAL_AGENT_STEPS: '3' })
  const [lazy, eager] = project.lastRun().records
  expect(lazy.error).toEqual({ stage: 'answer', message: expect.stringContaining('tool calls') })
  expect(eager.queries.map(({ text }) => text)).toEqual(['kettle0', 'violin0'])
  expect(project.takeCalls('search')).toHaveLength(18)
})

test('a cut conversation is an error, and a resume searches again', async () => {
  let window = 1500
  // A server that counts the tools and their calls, and cuts without saying so.
  const model = await startModel({
    answer(call) {
      const { messages, tools, max_tokens } = call.body
      const reply = max_tokens === 16 ? 'OK' : agent(call)
      const body = reply.body ?? completion(reply, call.body.model)
      const tokens = Math.ceil(JSON.stringify([messages, tools]).length / 4)
      body.usage.prompt_tokens = Math.min(window, tokens)
      return { status: 200, body }
    },
  })
  const project = projectWith(model)
  const SPY = `if (method === 'search') return [{ text: (input.text + ' is far away. ').repeat(200) }]`
  await project.run({ SPY })
  const [kettle, ...others] = project.lastRun().records
  // Its second search finds nothing new, so it fits.
  expect(kettle.status).toBe('scored')
  for (const { status, answer } of others) expect([status, answer]).toEqual(['error', null])
  expect(project.lastRun().summary.errors[0].message).toContain('read only part')

  window = Infinity
  expect((await project.run({ SPY })).code).toBe(0)
  expect(project.runs()).toHaveLength(1)
})
