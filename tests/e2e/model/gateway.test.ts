import { expect, test } from 'vitest'
import { createSpyProject, outcomeOf } from '../../support/fixtures.ts'
import { startModel } from '../../support/model-server.ts'
import { PRICES, startProvider } from '../../support/provider.ts'
import { sendJson, serve } from '../../support/server.ts'

/** A library that waits for a child process to ask its model, and stores nothing if that fails. */
const LIBRARY = `
import { execFileSync } from 'node:child_process'
const ASK = \`fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: process.argv[1] })
  .then((reply) => reply.json()).then((json) => console.log(json.choices?.[0].message.content ?? ''))\`
export default {
  name: 'library',
  traits: { paidIngest: true },
  open(scope) {
    const memories = []
    return {
      add({ turns }) {
        const content = [scope.id, new Date().toISOString(), ...turns.map(({ text }) => text)].join('\\n')
        const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content }] })
        const text = execFileSync(process.execPath, ['-e', ASK, body]).toString().trim()
        if (text) memories.push({ text })
      },
      search: () => memories,
    }
  },
}
`

async function setUp() {
  const provider = await startProvider(serve)
  const project = createSpyProject({
    options: {
      adapter: './library.js',
      answerer: 'extractive',
      judge: 'lexical',
      prices: PRICES,
      residentScenarios: 1,
    },
    // A variable of this file decides whether a run may resume, and the gateway's port changes.
    files: { 'library.js': LIBRARY, '.env': `ANTHROPIC_BASE_URL=${provider.url}` },
    env: { OPENAI_BASE_URL: provider.env.OPENAI_BASE_URL },
  })
  return { provider, project }
}

test('a library that blocks and hides failures is capped, resumed, counted and replayed', async () => {
  const { provider, project } = await setUp()
  // The first call of the second history fails.
  provider.intercept = ({ body }, response) => {
    if (!body.messages[0].content.includes('kettle1')) return false
    sendJson(response, 500, { error: { message: 'Scripted failure.' } })
    return true
  }
  expect((await project.run()).code).toBe(2)
  const { counts, errors } = project.lastRun().summary
  expect(counts).toMatchObject({ scored: 10, errors: 10 })
  expect(errors[0]).toMatchObject({
    stage: 'ingest',
    message: expect.stringContaining('Scripted failure'),
  })

  provider.intercept = () => false
  const capped = await project.run({ MEMTRIAL_BUDGET: '0.01' })
  expect([capped.code, provider.usd]).toEqual([2, 0.04])
  expect(project.lastRun().summary.problems[0]).toContain('Raise MEMTRIAL_BUDGET')

  const { code, output } = await project.run()
  expect(code, output).toBe(0)
  const [first, ...others] = project.runs()
  expect([others, provider.usd, first.summary.cost]).toEqual([
    [],
    0.08,
    { usd: 0.08, savedUsd: 0, partial: false },
  ])
  expect(first.summary.backend.calls).toMatchObject([
    { model: 'm', stage: 'ingest', calls: 4, inputTokens: 40 },
  ])
  expect(first.summary.latency.ingest.n).toBe(2)
  for (const text of [output, ...['report.md', 'summary.md', 'report.html'].map(first.read)])
    expect(text).toMatch(/ingestion costs \S*\$\d/)

  await project.run()
  const second = project.lastRun()
  expect([provider.usd, second.summary.cost.usd, second.summary.latency.ingest]).toEqual([
    0.08,
    0,
    undefined,
  ])
  expect(outcomeOf(second)).toEqual(outcomeOf(first))

  const { runs } = JSON.parse((await project.cli(['plan', 'locomo', '--json'])).stdout)
  expect(runs[0].costUsd).toBeCloseTo(0.08, 2)
  const { stdout } = await project.cli(['compare', first.folder, second.folder])
  expect(stdout).toMatch(/ingest +m +4 +4 +40 +20/)
})

test('with the gateway off, a backend that bills makes the cost partial', async () => {
  const { provider, project } = await setUp()
  const { output } = await project.run({ MEMTRIAL_GATEWAY: 'off' })
  expect([provider.usd, project.lastRun().summary.cost]).toEqual([
    0.08,
    { usd: 0, savedUsd: 0, partial: true, unseen: true },
  ])
  expect(output).toMatch(/Cost +unknown, as the backend bills/)
})

test('the probe that confirms a cache is part of the reported cost', async () => {
  const model = await startModel()
  const prices = { 'answer-model': { input: 0, output: 1000 } }
  const project = createSpyProject({
    model,
    conversations: 1,
    options: { judge: 'lexical', prices },
  })
  await project.run()
  await project.run()
  expect([model.probes, project.lastRun().summary.cost.usd]).toEqual([1, 0.01])
})
