import { expect, test } from 'vitest'
import { readRecords } from '../../../src/results/run-folder.ts'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const QUESTIONS = 30
const DATA = JSON.stringify({
  sessions: [['The key is in the drawer.']],
  questions: Array.from({ length: QUESTIONS }, (_, at) => ({
    question: `Key ${at}?`,
    gold: 'key',
  })),
})

// Its hit says how many searches had begun and not ended, itself included.
const ADAPTER = `let inFlight = 0
export default {
  name: 'local',
  open: () => ({
    add() {},
    async search() {
      const text = String(++inFlight)
      await null
      inFlight--
      return [{ text }]
    },
  }),
}`

test("an async search that waits for nothing is not timed together with its group's", async () => {
  const project = createProject({
    options: { adapter: './local.js', dataset: 'data.json' },
    files: { 'local.js': ADAPTER, 'data.json': DATA },
  })
  const { code, output } = await project.vitest(['benches/custom'])
  expect(code, output).toBe(0)
  const counts = [...readRecords(project.lastRun('custom').folder)].map(
    ({ memories }) => memories[0].text,
  )
  expect(counts).toEqual(Array(QUESTIONS).fill('1'))
})

test('a cached run asks its two models which ones they are at the same time', async () => {
  const model = await startModel()
  const project = createProject({
    options: { adapter: 'bm25', dataset: 'data.json' },
    files: { 'data.json': DATA },
    env: model.env,
  })
  await project.vitest(['benches/custom'])
  model.takeCounts()

  const { probe } = model
  const waiting = []
  model.probe = (call) =>
    new Promise((reply) => {
      waiting.push(() => reply(probe(call)))
      if (waiting.length === 2) for (const release of waiting) release()
    })
  const { code, output } = await project.vitest(['benches/custom'])
  expect(code, output).toBe(0)
  expect(output).not.toContain('unconfirmed')
  expect([model.probes, model.takeCounts()]).toEqual([2, { answer: 0, judge: 0 }])
})
