import { expect, test } from 'vitest'
import { officialF1 } from '../../../benches/locomo/f1.ts'
import { textScores } from '../../../src/scoring/standard.ts'

// Our own strings, scored under NLTK 3.8.1 by task_eval/evaluation.py of snap-research/locomo@3eb6f2c
// and evaluation/metrics/utils.py of mem0ai/mem0@aae5989.
// Category, gold and answer; then LoCoMo's F1, and Mem0's F1, BLEU-1 and BLEU-4.
const ROWS = [
  ['single-hop', 'a green kayak', 'A green kayak', 1, 1, 1, 0.562341],
  [
    'single-hop',
    'a green kayak',
    'She bought the kayaks, all green.',
    0.571429,
    0.222222,
    0.125,
    0.027776,
  ],
  ['single-hop', 'ferry', 'By train', 0, 0, 0, 0],
  ['single-hop', 'ferry', '', 0, 0, 0, 0],
  ['single-hop', 'the', 'The', 0, 1, 1, 0.177828],
  ['single-hop', 'bell bell tower', 'bell tower tower bell bell', 0.75, 1, 0.6, 0.149535],
  [
    'single-hop',
    "Ilse's workshop",
    "It's in Ilse's workshop, isn't it?",
    0.5,
    0.5,
    0.272727,
    0.093295,
  ],
  ['single-hop', 'generously dying skies', 'generous die sky', 1, 0, 0, 0],
  ['single-hop', 'relational hopefulness', 'relating hopeful ponies', 0.8, 0, 0, 0],
  ['single-hop', 'salt and pepper', 'pepper & salt', 1, 0.666667, 0.666667, 0.13512],
  ['single-hop', 'well-known co-op', 'well known coop', 0.4, 0, 0, 0],
  ['single-hop', '"Low Tide"', 'She read "Low Tide" (twice).', 0.571429, 0.571429, 0.4, 0.262691],
  ['single-hop', '“Low Tide”', 'Low Tide…', 0, 0, 0.18394, 0.055011],
  ['single-hop', 'Zoë’s café', 'zoë’s Café', 1, 1, 1, 1],
  ['single-hop', 'la niña', 'la niñ', 0.5, 0.5, 0.5, 0.149535],
  ['single-hop', '$1,200.50', 'It cost $1,200.50, or 40%.', 0.333333, 0.6, 0.222222, 0.050712],
  ['single-hop', 'oars\tand\nrope', 'oars\u00a0rope', 1, 0.8, 0.606531, 0.107858],
  [
    'single-hop',
    'Dr. Okafor',
    'Ask Dr. Okafor. She knows.',
    0.571429,
    0.571429,
    0.285714,
    0.069853,
  ],
  ['single-hop', 'cannot swim', "He cannot swim; he's gonna learn", 0.5, 0.25, 0.3, 0.104455],
  [
    'single-hop',
    'she rows on the lake each day',
    'She rows on the lake each day at six.',
    0.857143,
    0.875,
    0.7,
    0.638943,
  ],
  ['single-hop', 'she rows on the lake each day', 'on the lake', 0.5, 0.6, 0.263597, 0.148232],
  ['single-hop', 'wait... no', 'Wait -- no!', 1, 0.8, 0.5, 0.095544],
  ['temporal', '7 March 2021', 'March 7, 2021', 1, 1, 0.75, 0.105737],
  ['temporal', 'The week before 9 June 2022', '2 June 2022', 0.5, 0.444444, 0.245253, 0.088394],
  ['temporal', '6:30 pm', 'At 6:30 p.m.', 0.8, 0.333333, 0.25, 0.080343],
  ['temporal', '2019', 'In 2019.', 0.666667, 0.666667, 0.333333, 0.113622],
  ['multi-hop', 'oars, sails, tar', 'sails, rope', 0.333333, 0.4, 0.342278, 0.123364],
  ['multi-hop', 'oars, sails', 'oars and sails', 0.666667, 0.8, 0.666667, 0.13512],
  ['multi-hop', 'Ghent,Ostend', 'Ostend, Bruges, Ghent,', 1, 0.8, 0.5, 0.095544],
  ['open-domain', 'Likely yes; she rows daily', 'Yes, likely', 1, 0.285714, 0.245253, 0.049708],
  ['open-domain', 'No; too far', 'It is too far', 0, 0.571429, 0.5, 0.169904],
]

test.each(ROWS)('%s: %j answered with %j scores as upstream', (category, gold, answer, ...want) => {
  const { f1Mem0, bleu, bleu4 } = textScores(answer, gold)
  expect([officialF1({ category, gold }, answer), f1Mem0, bleu, bleu4]).toEqual(
    want.map((value) => expect.closeTo(value, 5)),
  )
})
