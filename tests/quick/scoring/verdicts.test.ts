import { expect, test } from 'vitest'
import { lexicalLabel } from '../../../src/scoring/lexical.ts'
import { readLabel, scorePrompt } from '../../../src/scoring/verdicts.ts'

test.each([
  ['{"reason": "Same.", "label": "CORRECT"}', true],
  ['```json\n{"label": "wrong", "confidence": 1}\n```', false],
  ['Here it is: {"reason": "Not CORRECT, since {a} differs.", "label": "WRONG"}', false],
])('the verdict %j is read', (reply, correct) => {
  expect(readLabel(reply)).toMatchObject({ correct })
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
])('the reply %j is no verdict', (reply) => {
  expect(() => readLabel(reply)).toThrow()
})

test('a nugget scores 0, 0.5 or 1 and nothing else', async () => {
  const score = async (value) => scorePrompt('').read(`{"score": ${value}}`)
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
