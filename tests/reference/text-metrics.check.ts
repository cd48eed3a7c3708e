import { expect, test } from 'vitest'
import { officialF1 } from '../../benches/locomo/f1.ts'
import { CATEGORIES } from '../../benches/locomo/file.ts'
import { bleuTokens } from '../../src/scoring/bleu.ts'
import { f1Tokens } from '../../src/scoring/f1.ts'
import { textScores } from '../../src/scoring/standard.ts'
import { readGolden } from './shared.ts'

const near = (value) => expect.closeTo(value, 9)

test("F1 equals the official LoCoMo scorer's on every row", () => {
  const rows = readGolden('locomo-f1.jsonl')
  expect(rows).toHaveLength(989)
  for (const { id, category, gold, prediction, ...expected } of rows) {
    const question = { category: CATEGORIES[category - 1], gold: String(gold) }
    expect.soft(f1Tokens(prediction), id).toEqual(expected.prediction_tokens)
    expect.soft(officialF1(question, prediction), id).toEqual(near(expected.f1))
  }
})

test("Mem0 F1 and BLEU equal Mem0's scorer on every row", () => {
  const rows = readGolden('mem0-f1-bleu.jsonl')
  expect(rows).toHaveLength(977)
  for (const { id, gold, prediction, ...expected } of rows) {
    expect.soft(bleuTokens(prediction), id).toEqual(expected.prediction_bleu_tokens)
    expect.soft(textScores(prediction, String(gold)), id).toMatchObject({
      f1Mem0: near(expected.f1),
      bleu: near(expected.bleu1),
      bleu4: near(expected.bleu4),
    })
  }
})
