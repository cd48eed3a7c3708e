import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { expect, test } from 'vitest'
import { createBaseline } from '../../../src/analysis/gate/baseline.ts'
import { checkBaseline } from '../../../src/analysis/gate/baseline-gate.ts'
import { ACCURACY, casesOf, LOCOMO_SIZES, runOf } from './cases.ts'

const TRIALS = 500
const TRUE_ACCURACY = 0.7
const NOISE = 0.05

/**
 * The share of runs that the gate blocks. Between the baseline and the run, 5% of verdicts flip at
 * random, half of them each way, and then a further share `drop` goes from right to wrong.
 */
function blockedShare(drop, seed) {
  const generator = xoroshiro128plus(seed)
  const draw = () => {
    const chance = uniformFloat64(generator)
    if (chance < NOISE / 2) return [0, 1]
    if (chance < NOISE + drop) return [1, 0]
    return chance < TRUE_ACCURACY + NOISE / 2 ? [1, 1] : [0, 0]
  }
  let blocked = 0
  for (let trial = 0; trial < TRIALS; trial++) {
    const pairs = LOCOMO_SIZES.map((size) => Array.from({ length: size }, draw))
    const [before, after] = [0, 1].map((side) =>
      casesOf(pairs.map((scenario) => scenario.map((pair) => pair[side]))),
    )
    const gate = { baseline: createBaseline(runOf(before)), spec: ACCURACY, margin: 0.03 }
    if (checkBaseline(gate, [], after).blocked) blocked++
  }
  return blocked / TRIALS
}

test('the gate blocks at most 2% of unchanged runs', async ({ annotate }) => {
  const share = blockedShare(0, 1)
  await annotate(`Blocked ${share * TRIALS} of ${TRIALS}`)
  expect(share).toBeLessThanOrEqual(0.02)
})

test('the gate blocks at least 98% of 6-point drops', async ({ annotate }) => {
  const share = blockedShare(0.06, 2)
  await annotate(`Blocked ${share * TRIALS} of ${TRIALS}`)
  expect(share).toBeGreaterThanOrEqual(0.98)
})
