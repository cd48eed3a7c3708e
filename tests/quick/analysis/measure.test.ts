import fc from 'fast-check'
import { expect, test } from 'vitest'
import { agreementOf, rateOf } from '../../../src/analysis/stats/agreement.ts'
import { holm, mcnemarP } from '../../../src/analysis/stats/distributions.ts'
import { measure } from '../../../src/analysis/stats/measure.ts'
import { pairedDifference } from '../../../src/analysis/stats/paired.ts'
import { ACCURACY, casesOf, runsDifferingBy, verdicts } from './cases.ts'

const width = ({ interval: [low, high] }) => high - low
const scoresOf = (rows) => casesOf([rows.map((scores) => ({ scores }))])

test('errors and cases without the score are left out, not counted as 0', () => {
  const records = casesOf([[1, 0, { status: 'error', scores: { accuracy: 0 } }, { scores: {} }]])
  expect(measure(ACCURACY, [], records)).toMatchObject({ value: 0.5, n: 2 })
  expect(measure(ACCURACY, [], records.slice(2))).toEqual({ value: null, n: 0, interval: null })
})

test('scenarios that differ widen the interval', () => {
  const even = measure(ACCURACY, [], casesOf(Array(10).fill(verdicts(50, 100))))
  const uneven = [20, 80, 20, 80, 20, 80, 20, 80, 20, 80].map((right) => verdicts(right, 100))
  expect(width(even)).toBeCloseTo(0.0714, 4)
  expect(width(measure(ACCURACY, [], casesOf(uneven)))).toBeCloseTo(0.4122, 4)
})

test('fewer than five scenarios are marked, and one question has no interval', () => {
  const of = (count) => measure(ACCURACY, [], casesOf(Array(count).fill([1, 0])))
  expect(of(4).fewScenarios).toBe(true)
  expect(of(5).fewScenarios).toBeUndefined()
  expect(measure(ACCURACY, [], casesOf([[1]])).interval).toBeNull()
})

test('all right is not certainty, and equal graded scores have no interval', () => {
  const { interval } = measure(ACCURACY, [], casesOf([verdicts(10, 10)]))
  expect(interval).toEqual([expect.closeTo(0.6615, 4), 1])
  expect(measure(ACCURACY, [], casesOf([[0.1, 0.1, 0.1]])).interval).toBeNull()
})

test('a macro mean weighs categories alike, and says how many it averages', () => {
  const records = casesOf([[1, 1, 1, { category: 'temporal', scores: { accuracy: 0 } }]])
  const macro = measure({ kind: 'macro', score: 'accuracy' }, [], records)
  expect(macro).toMatchObject({ value: 0.5, n: 4, categories: 2 })
})

test('ratios and harmonic means pool their parts', () => {
  const precision = { name: 'precision', kind: 'ratio', numerator: 'good', denominator: 'all' }
  const recall = { name: 'recall', kind: 'mean' }
  const f1 = { name: 'f1', kind: 'harmonic', of: ['precision', 'recall'] }
  const records = scoresOf([{ good: 1, all: 1 }, { good: 2, all: 9 }, { recall: 1 }, { recall: 0 }])
  expect(measure(precision, [], records).value).toBeCloseTo(0.3)
  expect(measure(f1, [precision, recall], records)).toMatchObject({
    value: expect.closeTo(0.375),
    n: 4,
  })
  expect(measure(precision, [], scoresOf([{ good: 0, all: 0 }])).value).toBeNull()
})

test("intervals keep to the metric's own range", () => {
  const records = scoresOf([-1, -1, -1, 0].map((x) => ({ x, count: 900 - x * 100 })))
  const penalised = measure({ name: 'x', kind: 'mean', range: [-1, 1] }, [], records)
  expect(penalised).toMatchObject({ value: -0.75, interval: [-1, expect.closeTo(0.0456, 4)] })
  const count = measure({ name: 'count', kind: 'mean', unit: 'count' }, [], records)
  expect(count.interval[1]).toBeCloseTo(1054.56, 2)
})

test('a few ties prove nothing', () => {
  const [before, after] = runsDifferingBy([[0, 0, 10]])
  const { difference, interval } = pairedDifference(ACCURACY, [], before, after)
  expect(difference).toBe(0)
  expect(interval[1]).toBeCloseTo(0.3199, 4)
})

test('McNemar is given only for one question per scenario', () => {
  const paired = (scenarios) => pairedDifference(ACCURACY, [], ...runsDifferingBy(scenarios))
  expect(paired(Array(6).fill([1, 0, 1])).mcnemarP).toBeCloseTo(2 / 2 ** 6)
  expect(paired(Array(6).fill([1, 0, 2])).mcnemarP).toBeNull()
  expect(mcnemarP(0, 0)).toBe(1)
})

test('Holm keeps the order given and never lowers a p-value', () => {
  expect(holm([0.04, 0.01, 0.03])).toEqual([0.06, 0.03, 0.06])
})

test('kappa discounts agreement by chance, and is unknown when there is no variation', () => {
  const pairs = [true, false].flatMap((a) => [true, false].map((b) => [a, b]))
  expect(agreementOf(pairs)).toMatchObject({ agreement: { value: 0.5 }, kappa: 0 })
  expect(agreementOf([[true, true]]).kappa).toBeNull()
  expect(rateOf([], Boolean)).toEqual({ count: 0, n: 0, value: null, interval: null })
})

const score = fc.constantFrom(0, 1, 1, 0.5)
const scenarios = fc.array(fc.array(fc.tuple(score, score), { minLength: 2 }), { minLength: 1 })
const side = (pairs, index) => casesOf(pairs.map((items) => items.map((pair) => pair[index])))

test('an interval holds its value, whatever the order of the records', () => {
  const property = fc.property(scenarios, (pairs) => {
    const { value, interval } = measure(ACCURACY, [], side(pairs, 0))
    fc.pre(interval !== null)
    expect([0, interval[0], value, interval[1], 1]).toEqual(
      [0, ...interval, value, 1].sort((a, b) => a - b),
    )
    const reversed = measure(ACCURACY, [], side(pairs, 0).reverse())
    expect(reversed.interval).toEqual(interval.map((end) => expect.closeTo(end, 9)))
  })
  fc.assert(property, { seed: 1 })
})

test('swapping two runs mirrors their difference', () => {
  const property = fc.property(scenarios, (pairs) => {
    const forth = pairedDifference(ACCURACY, [], side(pairs, 0), side(pairs, 1))
    const back = pairedDifference(ACCURACY, [], side(pairs, 1), side(pairs, 0))
    expect(back.interval[0]).toBeCloseTo(-forth.interval[1], 9)
    expect(back.p).toBeCloseTo(forth.p, 9)
    expect([back.gained, back.lost]).toEqual([forth.lost, forth.gained])
  })
  fc.assert(property, { seed: 2 })
})
