import { expect, test } from 'vitest'
import { createSpyProject } from '../../support/fixtures.ts'
import { reply, tokens } from '../../support/model-client.ts'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

test('a case that was scored before its cut was found becomes an error, and a resume redoes it', async () => {
  let window = 3333
  const answer = ({ prompt }) => {
    const all = Math.ceil(prompt.length / 4)
    return reply(all > window ? 'blue' : 'tangerine', tokens(Math.min(all, window)))
  }
  const model = Object.assign(await startModel({ answer }), { probe: answer })
  const scenario = (length) => ({
    sessions: [[`My bicycle is tangerine. ${'Calm sea. '.repeat(length / 10)}`]],
    questions: [{ question: 'What colour is my bicycle?', gold: 'tangerine' }],
  })
  const project = createProject({
    options: { adapter: 'full-context', dataset: 'data.json', judge: 'lexical', concurrency: 1 },
    files: { 'data.json': JSON.stringify([100, 13_300, 13_500].map(scenario)) },
    env: model.env,
  })
  expect((await project.vitest(['benches/custom'])).code).toBe(2)
  const cut = { status: 'error', answer: null, correct: null }
  expect(project.lastRun('custom').records).toMatchObject([{ correct: true }, cut, cut])

  window = Infinity
  const { code, output } = await project.vitest(['benches/custom'])
  expect(code, output).toBe(0)
  expect(project.runs('custom').map(({ summary }) => summary.metrics.accuracy.value)).toEqual([1])
})

test('a run that resumes on other weights redoes what the first ones gave', async () => {
  const big = () => (model.calls.length > 4 ? { status: 401 } : reply('big', { model: 'big.gguf' }))
  const model = await startModel({ answer: big })
  const project = createSpyProject({ model, conversations: 1, options: { judge: 'lexical' } })
  expect((await project.run()).code).toBe(2)

  model.answer = model.probe = () => reply('tiny', { model: 'tiny.gguf' })
  expect((await project.run()).code).toBe(0)
  const [{ records, manifest }] = project.runs()
  expect(records.map(({ answer }) => answer)).toEqual(Array(10).fill('tiny'))
  expect(manifest.servedModels.answer).toEqual(['tiny.gguf'])
})

test('a run says that it rests on a selective refresh, and on a cache it could not confirm', async () => {
  const model = await startModel()
  const project = createSpyProject({ model, conversations: 1 })
  await project.run()
  await project.run({ MEMTRIAL_CACHE_MODE: 'refresh' }, ['-t', 'q001|q002'])
  model.probe = () => ({ status: 401 })
  const { code, output } = await project.run({ MEMTRIAL_THRESHOLDS: '{"accuracy":0.5}' })
  expect(code, output).toBe(0)
  expect(output).toMatch('2 of 10 cases rest on selectively')
  expect(project.lastRun().summary.notes.join()).toContain(
    '10 of 10 answers came from the cache unconfirmed',
  )
  await project.cli(['baseline', project.lastRun().folder, '--out', 'baseline.json'])
  expect(JSON.parse(project.read('baseline.json')).replacedCases).toBe(2)
})

test("a killed worker's spend counts against the next run of the command", async () => {
  const model = await startModel({
    answer() {
      if (model.calls.length !== 6) return 'Yes'
      const pid = Number(project.read('.pid'))
      // 0 would mean this test's own process group.
      expect(pid).toBeGreaterThan(0)
      process.kill(pid, 'SIGKILL')
    },
  })
  const project = createSpyProject({
    model,
    options: {
      adapter: ['a', 'b'].map((label) => ({ name: './spy.js', label })),
      judge: 'lexical',
      concurrency: 1,
      cacheMode: 'off',
      // A cent a call.
      prices: { 'answer-model': { input: 0, output: 1000 } },
      budget: 0.145,
    },
    env: {
      SPY: "if (method === 'add' && count === 1) process.getBuiltinModule('node:fs').writeFileSync('.pid', String(process.pid))",
    },
  })
  await project.run()
  expect(model.calls.length).toBeGreaterThan(6)
  expect(model.calls.length).toBeLessThanOrEqual(14)
})
