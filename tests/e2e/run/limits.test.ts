import { expect, test } from 'vitest'
import { createSpyProject, positionIn } from '../../support/fixtures.ts'
import { startModel } from '../../support/model-server.ts'

const refusal = (status, message) => ({ status, body: { error: { message } } })

test('an empty account stops a run, and a resume that has only bad cases left does not', async () => {
  let count = 0
  const model = await startModel({
    answer: () => refusal(400, `Balance too low (request id: r${++count})`),
  })
  const project = createSpyProject({ model, conversations: 4, env: { MEMTRIAL_CONCURRENCY: '2' } })
  const stopped = await project.run()
  expect(stopped.code).toBe(2)
  expect(stopped.output).toMatch(/first 10 calls failed in the same way/)
  expect(model.takeCounts().answer).toBeLessThan(15)
  expect(project.lastRun().summary.errors).toHaveLength(1)

  model.answer = ({ prompt }) => (positionIn(prompt) < 5 ? refusal(400, 'Not this one') : 'A shelf')
  await project.run()
  const resumed = await project.run({ MEMTRIAL_MAX_ERRORS: '20' })
  expect(project.runs()).toHaveLength(1)
  expect(project.lastRun().summary.counts).toMatchObject({ scored: 20, errors: 20, pending: 0 })
  expect(resumed.output).not.toMatch(/failed in the same way/)
})

test.each([
  ['a refusal whose figures differ', (count) => refusal(403, `This needs ${count} credits`)],
  ['an empty reply', () => ''],
])('a model that always gives %s stops the run', async (_, replyTo) => {
  let count = 0
  const model = await startModel({ answer: () => replyTo(++count) })
  const project = createSpyProject({ model, conversations: 4, env: { MEMTRIAL_CONCURRENCY: '2' } })
  expect((await project.run()).output).toMatch(/failed in the same way/)
  expect(project.lastRun().summary.counts.pending).toBeGreaterThan(20)
})

test('an adapter that throws on every search stops the run', async () => {
  const project = createSpyProject({ conversations: 10 })
  const { code, output } = await project.run({
    SPY: 'if (method === "search") throw new Error("no index")',
    MEMTRIAL_RETRIES: '1',
  })
  expect(code).toBe(2)
  expect(output).toMatch(/failed in the same way/)
  expect(project.lastRun().summary.counts.pending).toBeGreaterThan(50)
})

test('refused adds and searches cost time instead of tries, and nothing is stored twice', async () => {
  const project = createSpyProject({ conversations: 1 })
  const { code, output } = await project.run({
    SPY: `if (method === 'add' ? count >= 2 && count <= 4 : method === 'search' && count <= 12)
      throw Object.assign(new Error('Slow down'), { status: 429, headers: { 'retry-after-ms': '10' } })`,
    MEMTRIAL_RETRIES: '0',
  })
  expect(code, output).toBe(0)
  expect(project.lastRun().records.map(({ memoryCount }) => memoryCount)).toEqual(Array(10).fill(1))
})
