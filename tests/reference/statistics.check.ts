import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkBaseline } from '../../src/analysis/gate/baseline-gate.ts'
import { agreementOf, rateOf } from '../../src/analysis/stats/agreement.ts'
import { holm, mcnemarP, tQuantile, wilson } from '../../src/analysis/stats/distributions.ts'
import { measure } from '../../src/analysis/stats/measure.ts'
import { pairedDifference, reach } from '../../src/analysis/stats/paired.ts'
import { ACCURACY, casesOf, runsDifferingBy, verdicts } from '../quick/analysis/cases.ts'
import { sharedPath } from './shared.ts'

const golden = JSON.parse(readFileSync(sharedPath('golden', 'statistics.json'), 'utf8'))

function expectNear(actual, expected) {
  const [found, wanted] = [[actual].flat(2), [expected].flat(2)]
  expect(found).toHaveLength(wanted.length)
  for (const [index, value] of wanted.entries()) {
    expect(found[index]).toBeTypeOf('number')
    expect(Math.abs(found[index] - value)).toBeLessThanOrEqual(golden.absoluteTolerance)
  }
}

test.for(golden.tQuantile)('t quantile $input', ({ input, expected }) => {
  expectNear(tQuantile(input.p, input.df), expected)
})

test.for(golden.wilson)('Wilson $input', ({ input, expected }) => {
  expectNear(wilson(input.correct / input.n, input.n), expected)
})

test.for([...golden.binaryMean, ...golden.gradedMean])('mean: $name', ({ input, expected }) => {
  const scenarios = input.clusters ?? input.correctOfTotal.map((pair) => verdicts(...pair))
  const { n, value, interval } = measure(ACCURACY, [], casesOf(scenarios))
  expectNear([n, value, interval], [expected.n, expected.mean, expected.interval])
})

test.for(golden.macroMean)('macro mean: $name', ({ input, expected }) => {
  const records = input.clusterCategoryScore.map(([scenario, category, accuracy], id) => ({
    id,
    scenario,
    category,
    status: 'scored',
    scores: { accuracy },
  }))
  const { value, interval } = measure({ kind: 'macro', score: 'accuracy' }, [], records)
  expectNear([value, interval], [expected.macro, expected.interval])
})

test.for(golden.paired)('paired: $name', ({ input, expected }) => {
  const [before, after] = runsDifferingBy(input.gainedLostTotal)
  const paired = pairedDifference(ACCURACY, [], before, after)
  const { n, difference, error, interval, p, minimumDetectable } = paired
  expectNear([n, difference, interval], [expected.n, expected.difference, expected.interval])
  expectNear([error.value, error.degreesOfFreedom], [expected.se, expected.df])
  expectNear([p, minimumDetectable], [expected.p, expected.mde])
  expectNear(difference - reach(error, 0.95), expected.gateLower)
  expectNear(difference + reach(error, 0.99), expected.gateUpper)

  const cases = Object.fromEntries(before.map(({ id, scores }) => [id, [scores.accuracy]]))
  const gate = {
    baseline: { scores: ['accuracy'], cases },
    spec: ACCURACY,
    margin: { amount: input.margin },
  }
  expect(checkBaseline(gate, { benchmark: { name: 'quiz' }, run: 'a' }, after).verdict).toBe(
    expected.verdict,
  )
})

test.for(golden.mcnemarExact)('McNemar $input', ({ input, expected }) => {
  expectNear(mcnemarP(input.gained, input.lost), expected)
})

test.for(golden.holm)('Holm $input', ({ input, expected }) => {
  expectNear(holm(input), expected)
})

test.for(golden.judgeAgreement)('agreement: $name', ({ input, expected }) => {
  const right = verdicts(input.trueAccept, input.trueAccept + input.falseReject)
  const wrong = verdicts(input.falseAccept, input.falseAccept + input.trueReject)
  const { agreement, kappa } = agreementOf([
    ...right.map((accepted) => [true, accepted === 1]),
    ...wrong.map((accepted) => [false, accepted === 1]),
  ])
  const falseAccepts = rateOf(wrong, (accepted) => accepted === 1)
  expectNear([agreement.value, kappa], [expected.agreement, expected.kappa])
  expectNear(falseAccepts.value, expected.falseAcceptRate)
  expectNear(falseAccepts.interval, expected.falseAcceptInterval)
  expectNear(rateOf(right, (accepted) => accepted === 0).value, expected.falseRejectRate)
})
