import { expect, test } from 'vitest'
import { selectCases } from '../../../src/benchmark/cases.ts'

const benchmark = {
  categories: ['big', 'small', 'extra'],
  optionalCategories: ['extra'],
  aliases: { tiny: 'small' },
}
const categoryAt = (position) => (position < 16 ? 'big' : position < 18 ? 'small' : 'extra')
const questions = Array.from({ length: 20 }, (_, at) => ({
  id: `q${at}`,
  category: categoryAt(at),
}))
const dataset = {
  scenarios: ['a', 'b', 'c'].map((id) => ({ id, steps: [{ sessionCount: 0, questions }] })),
}
const select = (selection) => selectCases(benchmark, dataset, { seed: 42, ...selection })
const idsOf = (selection) => select(selection).map(({ id }) => id)

test.each([
  [{}, 54],
  [{ categories: ['all'] }, 60],
  [{ categories: ['Tiny', 'extra'] }, 12],
  [{ scenarios: ['a', '0-1'] }, 36],
  [{ perCategory: 7 }, 13],
  [{ limit: 1000 }, 54],
])('%j selects %i cases', (selection, count) => {
  expect(select(selection)).toHaveLength(count)
})

test('a subset is stratified, follows the seed, and lies within a larger one', () => {
  const small = (limit) => select({ limit }).filter(({ question }) => question.category === 'small')
  expect([small(2).length, small(27).length]).toEqual([1, 3])
  expect(idsOf({ limit: 27 })).toEqual(expect.arrayContaining(idsOf({ limit: 9 })))
  expect(idsOf({ limit: 9, seed: 1 })).not.toEqual(idsOf({ limit: 9 }))
})

test('an unknown category or scenario is refused', () => {
  expect(() => select({ categories: ['smal'] })).toThrow(/Did you mean "?small/)
  expect(() => select({ scenarios: ['1-3'] })).toThrow('within 0-2')
})
