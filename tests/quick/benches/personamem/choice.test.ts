import fc from 'fast-check'
import { expect, test } from 'vitest'
import { closestChoice, pythonShuffle, readChoice } from '../../../../benches/personamem/choice.ts'
import { protocol } from '../../../../benches/personamem/protocol.ts'
import { sha256 } from '../../../../src/support/hash.ts'
import { SEEDED } from '../../../support/scratch.ts'

const CHOICES = ['A walk by the sea.', 'Bake some bread.', 'Call your sister.', 'Dig the garden.']
const letterOf = (reply) => 'abcd'[readChoice(reply, CHOICES)]

test.each([
  ['Final answer: (b)', 'b'],
  ['final answer: c', 'c'],
  ['Final Answer: [B]', 'b'],
  ['**Final Answer:** B', 'b'],
  ['### Final Answer\n\n**A**', 'a'],
  ['Final Answer: Option B', 'b'],
  ['Final answer: A because it is calm.', 'a'],
  ['Final answer: (c) Call your sister, unlike (a).', 'c'],
  ['Final answer: (c), a call to her sister', 'c'],
  ['Final answer: A walk by the sea.', 'a'],
  ['Final answer: A good one is (d).', 'd'],
  ['Final answer: (a)\nOn reflection, my final answer is (d).', 'd'],
  ['(b)\nThat is my final answer.', 'b'],
  ['The answer is clearly B', 'b'],
  ['Option A is too far. Option C is too loud. The best reply is (d).', 'd'],
  ['I pick D.', 'd'],
  ['$\\boxed{\\text{C}}$', 'c'],
  ['\\boxed{C} Final Answer: A', 'a'],
  ['<final_answer>(b)</final_answer>', 'b'],
  ['(a) is wrong. <final_answer>(b)', 'b'],
  ['(b) fits. <final_answer>c', 'c'],
  ['{"answer": "B"}', 'b'],
  ['{"final_answer": "a"}', 'a'],
  ['B', 'b'],
  ['b) Bake some bread.', 'b'],
  ['(a) is far and (b) is slow.\n\nC.', 'c'],
  ['You should dig the garden!', 'd'],
])('%j is read as %s', (reply, letter) => {
  expect(letterOf(reply)).toBe(letter)
})

test.each([
  '',
  'I cannot tell.',
  'A hard question.',
  'The answer is a matter of taste.',
  'Final answer: (letter)',
  'Final answer: E',
  'Final answer: B or C',
  'Final answer: (a), (b)',
  '(b) <final_answer>(b) or (c)',
  '(b) fits. <final_answer>none',
  '(a) is calm, while (b) is',
  'Vitamin D helps.',
  'Maybe b or c',
  CHOICES.map((choice, index) => `(${'abcd'[index]}) ${choice}`).join('\n'),
])('%j settles on nothing', (reply) => {
  expect(letterOf(reply)).toBeUndefined()
})

test('a closing verdict is read after any reasoning', () => {
  const pieces = fc.constantFrom(
    '(a)',
    'Option C',
    'the answer is d',
    'Final answer: b',
    '\n',
    ' ',
    '**',
  )
  const reasoning = fc.array(fc.oneof(pieces, fc.string())).map((parts) => parts.join(''))
  const property = fc.property(reasoning, fc.constantFrom(...'abcd'), (text, letter) => {
    expect(letterOf(`${text}\nFinal answer: (${letter})`)).toBe(letter)
    expect([0, 1, 2, 3, undefined]).toContain(readChoice(text, CHOICES))
  })
  fc.assert(property, SEEDED)
})

test("options are ordered as Python's shuffle orders them for each row", () => {
  const orders = Array.from({ length: 5000 }, (_, row) => pythonShuffle([0, 1, 2, 3], row).join(''))
  expect(orders.slice(0, 4)).toEqual(['2013', '3021', '1230', '3021'])
  expect(sha256(orders.join(''))).toBe(
    '84d360d9a10e8925a1ee03b331bb9aaba44805435bf66047ff1d3798a5575cc1',
  )
})

test('without a model, the choice follows the memories', () => {
  expect(closestChoice(CHOICES, [{ text: 'I baked bread for my sister.' }])).toBe(1)
})

test('an unreadable reply is wrong and counted apart, with the blind scores beside it', () => {
  const grade = (answer, rightIndex, choices = CHOICES) =>
    protocol.grade({ question: { data: { choices, rightIndex } }, answer }).scores
  expect(grade('(a)', 0)).toEqual({ accuracy: 1, unreadable: 0, chance: 0.25, longestOption: 1 })
  expect(grade('(a)', 1)).toEqual({ accuracy: 0, unreadable: 0, chance: 0.25, longestOption: 0 })
  expect(grade('Hm.', 0, ['xx', 'yy'])).toEqual({
    accuracy: 0,
    unreadable: 1,
    chance: 0.5,
    longestOption: 0.5,
  })
})
