import { expect, test } from 'vitest'
import { createListSchedule } from '../../../src/run/stores/list-schedule.ts'

const TURNS_PER_STEP = 10

function listedSteps(count, task) {
  const steps = Array.from({ length: count }, () => ({ questions: [{ task }] }))
  const isDue = createListSchedule({ steps })
  return [...steps.keys()].filter((step) => isDue(step, (step + 1) * TURNS_PER_STEP))
}

const turnsListed = (steps) => steps.reduce((sum, step) => sum + (step + 1) * TURNS_PER_STEP, 0)

test('a store is listed after each of a thousand steps', () => {
  expect(listedSteps(1000)).toHaveLength(1000)
})

test('beyond that, listing grows no faster than the history, and covers its end', () => {
  const [few, many] = [listedSteps(4000), listedSteps(16_000)]
  expect(turnsListed(many) / turnsListed(few)).toBeLessThan(4)
  expect(many.at(-1)).toBe(15_999)
})

test('a benchmark that grades what each step added has every step listed', () => {
  expect(listedSteps(4000, 'list')).toHaveLength(4000)
})
