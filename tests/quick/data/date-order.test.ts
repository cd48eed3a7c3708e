import { expect, test } from 'vitest'
import benchmark from '../../../benches/custom/benchmark.ts'
import { defineBenchmark } from '../../../src/benchmark/define.ts'
import { loadPath, scratchFile } from '../../support/scratch.ts'

const scenariosAt = (times, text = 'Hi.') =>
  times.map((time) => ({
    sessions: [{ time, turns: [text] }],
    questions: [{ question: 'Who?', gold: 'Ana' }],
  }))
const load = (...args) => loadPath(benchmark, scratchFile(JSON.stringify(scenariosAt(...args))))
const firstDay = async ({ scenarios }) => (await scenarios[0].sessions())[0].time.slice(0, 10)

test.each([
  ['15/03/2024', '2024-03-15', '2024-06-02'],
  ['03/15/2024 2:30 pm', '2024-03-15 14:30', '2024-02-06'],
])('a later %s settles the order of 02/06/2024', async (proof, iso, day) => {
  const dataset = await load(['02/06/2024', proof])
  expect(await firstDay(dataset)).toBe(day)
  expect(dataset.hash).toBe((await load([day, iso])).hash)

  const inCode = defineBenchmark({ name: 'own', scenarios: scenariosAt(['02/06/2024', proof]) })
  expect(await firstDay(await loadPath(inCode))).toBe(day)
})

test('the index of a big file remembers the order', async () => {
  const path = scratchFile(
    JSON.stringify(scenariosAt(['02/06/2024', '03/15/2024'], 'a'.repeat(600_000))),
  )
  const context = { path, cacheDir: `${path}.cache` }
  await benchmark.load(context)
  expect(await firstDay(await benchmark.load(context))).toBe('2024-02-06')
})

test.each([
  [['02/06/2024', '2024-03-15'], /"02\/06\/2024" could be .* no other date/],
  [['02/06/2024', '15/03/2024', '03/16/2024'], /"02\/06\/2024" could be .* both orders/],
])('%j is refused by name', async (times, message) => {
  await expect(load(times)).rejects.toThrow(message)
})
