import { expect, test } from 'vitest'
import { officialF1 } from '../../../benches/locomo/f1.ts'
import { textScores } from '../../../src/scoring/standard.ts'

// Our own strings, scored under NLTK 3.8.1 by task_eval/evaluation.py of snap-research/locomo@9228632
// and evaluation/metrics/utils.py of mem0ai/mem0@aae5989.
// Category, gold and answer; then LoCoMo's F1, and Mem0's F1, BLEU-1 and BLEU-4.
const ROWS = []

test.each(ROWS)('%s: %j answered with %j scores as upstream', (category, gold, answer, ...want) => {
  const { f1Mem0, bleu, bleu4 } = textScores(answer, gold)
  expect([officialF1({ category, gold }, answer), f1Mem0, bleu, bleu4]).toEqual(
    want.map((value) => expect.closeTo(value, 5)),
  )
})
