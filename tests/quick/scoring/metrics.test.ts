import { expect, test } from 'vitest'
import { officialF1 } from '../../../benches/locomo/f1.ts'
import { extractAnswer } from '../../../src/run/answerers/extractive.ts'
import { evidenceScores, textScores } from '../../../src/scoring/standard.ts'

test('the two F1s and BLEU-1 each follow their own rules', () => {
  const scores = textScores('The red boats.', 'red boat')
  // Official: {red, boat} both. Mem0: 1 of 3 and of 2 words. BLEU: 1 of 4 tokens, with the period.
  expect(scores).toMatchObject({ f1: 1, f1Mem0: expect.closeTo(0.4), bleu: expect.closeTo(0.25) })
  expect(textScores('Anything', null)).toEqual({})
})

test.each([
  ['multi-hop', 'oars, sails', 'sails, rope, tar', 0.5],
  ['open-domain', 'Likely; she rows', 'likely', 1],
  ['single-hop', 'niña', 'niñ', 0],
  ['adversarial', null, 'It is Not Mentioned.', 1],
])('official F1 of a %s question', (category, gold, answer, expected) => {
  expect(officialF1({ category, gold }, answer)).toBeCloseTo(expected)
})

test('recall counts each evidence turn once, and is absent without evidence', () => {
  const hits = [{ turnIds: ['a', 'x'] }, { turnIds: ['a'], sessionId: 's' }]
  expect(evidenceScores(hits, { turnIds: ['a', 'b'] })).toEqual({
    evidenceRecall: 0.5,
    evidenceHit: 1,
  })
  expect(evidenceScores(hits, { sessionIds: ['s'] }).evidenceRecall).toBe(1)
  expect(evidenceScores(hits, undefined)).toEqual({})
})

test('the extractive answerer reads the best hits of a ranking, and all of a history', () => {
  const memories = ['Hi.', 'Hello.', 'Well?', 'The kettle is blue.'].map((text) => ({ text }))
  expect(extractAnswer('Which kettle?', memories, true)).toBe('No information available.')
  expect(extractAnswer('Which kettle?', memories, false)).toBe('The kettle is blue.')
})
