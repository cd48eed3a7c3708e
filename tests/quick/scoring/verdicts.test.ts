import { expect, test } from 'vitest'
import { lexicalLabel } from '../../../src/scoring/lexical.ts'
import { askLabel, askScore } from '../../../src/scoring/verdicts.ts'

const replying = (reply) => ({ ask: async ({ read }) => read(reply) })

test.each([
  ['{"reason": "Same.", "label": "CORRECT"}', true],
  ['```json\n{"label": "wrong", "confidence": 1}\n```', false],
  ['Here it is: {"reason": "Not CORRECT, since {a} differs.", "label": "WRONG"}', false],
])('the verdict %j is read', async (reply, correct) => {
  expect(await askLabel(replying(reply), '')).toMatchObject({ correct })
})

test.each([
  'CORRECT',
  'The answer is correct.',
  '{"label": "INCORRECT"}',
  '{"label": true}',
  // From SmolLM2-360M-Instruct, for right and wrong answers alike.
  '{\n  "reason": "<one sentence>",\n  "label": "CORRECT"\n}',
  '{"reason": "CORRECT"}',
  '{"label": "CORRECT"}\n{"label": "WRONG"}',
  '{"reason": "<one sentence>", "label": "CORRECT" | "WRONG"}',
])('the reply %j is no verdict', async (reply) => {
  await expect(askLabel(replying(reply), '')).rejects.toThrow()
})

test('a nugget scores 0, 0.5 or 1 and nothing else', async () => {
  const score = (value) => askScore(replying(`{"score": ${value}}`), '')
  expect(await score('"0.5"')).toMatchObject({ score: 0.5 })
  for (const value of ['0.7', '-1', 'null', '""']) await expect(score(value)).rejects.toThrow()
})

test('the lexical judge looks for the gold’s words, or for an abstention', () => {
  const isRight = (question, answer) => lexicalLabel(question, answer).correct
  expect(isRight({ gold: 'Painting sunsets' }, 'She painted a sunset.')).toBe(true)
  expect(isRight({ gold: 'Painting sunsets' }, 'She paints.')).toBe(false)
  expect(isRight({ gold: null, unanswerable: true }, 'That is not mentioned.')).toBe(true)
  expect(isRight({ gold: null, unanswerable: true }, 'In June.')).toBe(false)
})
