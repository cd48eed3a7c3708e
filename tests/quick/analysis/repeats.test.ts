import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { describe, expect, test } from 'vitest'
import { createBaseline } from '../../../src/analysis/gate/baseline.ts'
import { checkBaseline } from '../../../src/analysis/gate/baseline-gate.ts'
import { joinRecords, summarizeRepeats } from '../../../src/analysis/repeats.ts'
import { measure } from '../../../src/analysis/stats/measure.ts'
import { noiseOf } from '../../../src/analysis/stats/noise.ts'
import { ACCURACY, casesOf, LOCOMO_SIZES, runOf, verdicts } from './cases.ts'

/** The joined records of repeats, each given as one list of verdicts per scenario. */
function joined(repeats) {
  if (repeats.length === 1) return casesOf(repeats[0])
  return casesOf(
    repeats[0].map((scenario, s) =>
      scenario.map((_, q) => {
        const each = repeats.map((repeat) => repeat[s][q])
        return {
          scores: { accuracy: each.reduce((a, b) => a + b) / each.length },
          repeats: each.map((accuracy) => ({ correct: accuracy === 1, scores: { accuracy } })),
        }
      }),
    ),
  )
}

const width = (records) => measure(ACCURACY, [], records).interval.reduce((low, high) => high - low)

test('equal repeats do not count a question again', () => {
  const run = [60, 70, 80, 65, 75].map((right) => verdicts(right, 100))
  expect(measure(ACCURACY, [], joined([run, run, run]))).toEqual(
    measure(ACCURACY, [], casesOf(run)),
  )
})

test('the noise of one history is the variance of the mean of its repeats', () => {
  const records = joined([50, 70, 90].map((right) => [verdicts(right, 100)]))
  expect(noiseOf(ACCURACY, [], records)).toMatchObject({
    value: expect.closeTo(0.2 ** 2 / 3, 10),
    degreesOfFreedom: 2,
  })
  expect(width(records)).toBeGreaterThan(2 * width(casesOf([verdicts(70, 100)])))
  const summary = summarizeRepeats({ repeats: ['a', 'b', 'c'], metrics: [ACCURACY] }, records)
  expect(summary.metrics.accuracy).toEqual({
    values: [0.5, 0.7, 0.9],
    mean: expect.closeTo(0.7),
    spread: expect.closeTo(0.2),
  })
  expect(summary.flipped).toHaveLength(40)
})

test('repeats that move as a whole widen an interval that clustering would not', () => {
  const records = joined([50, 70, 90].map((right) => Array(10).fill(verdicts(right, 100))))
  expect(width(records)).toBeGreaterThan(0.4)
})

test('an error in one repeat is left out of the mean, and its cost is not', () => {
  const usage = { answer: { calls: 1, cachedCalls: 0, costUsd: 1, savedUsd: 0 } }
  const scored = (accuracy) => ({
    status: 'scored',
    correct: accuracy === 1,
    scores: { accuracy },
    answer: `${accuracy}`,
    usage,
  })
  expect(joinRecords([{ status: 'error', scores: {}, usage }, scored(1), scored(0)])).toMatchObject(
    {
      status: 'scored',
      correct: false,
      answer: '0',
      scores: { accuracy: 0.5 },
      repeats: [null, { correct: true }, { correct: false }],
      usage: { answer: { calls: 3, costUsd: 3 } },
    },
  )
})

describe('simulation of conversations that rise and fall as a whole', () => {
  const TRIALS = Number(process.env.TRIALS ?? 200)

  /**
   * A question has a fixed difficulty, and 70% are within the system's reach. Each ingestion moves
   * a conversation's reach by a normal amount with the deviation `swing`, and each answer adds its own.
   */
  function blockedShare({ swing, drop, before, after, sizes = LOCOMO_SIZES }) {
    const generator = xoroshiro128plus(before + 10 * after + 1000 * (drop + swing))
    const uniform = () => uniformFloat64(generator)
    const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform())
    let blocked = 0
    for (let trial = 0; trial < TRIALS; trial++) {
      const difficulties = sizes.map((size) => Array.from({ length: size }, uniform))
      const runAt = (reach) =>
        difficulties.map((scenario) => {
          const own = reach + swing * normal()
          return scenario.map((difficulty) => Number(difficulty < own + 0.15 * (uniform() - 0.5)))
        })
      const repeated = (count, reach) => joined(Array.from({ length: count }, () => runAt(reach)))
      const baseline = createBaseline(
        runOf(repeated(before, 0.7), { repeats: before > 1 ? [] : undefined }),
      )
      const gate = { baseline, spec: ACCURACY, margin: { amount: 0.03 } }
      if (checkBaseline(gate, runOf([]).manifest, repeated(after, 0.7 - drop)).blocked) blocked++
    }
    return blocked / TRIALS
  }

  // TRIALS=500 gives the table in docs/statistics.md.
  const swings = process.env.TRIALS ? [0.05, 0.1] : [0.1]
  const designs = process.env.TRIALS
    ? [
        [1, 1],
        [3, 1],
        [3, 3],
      ]
    : [[3, 3]]
  for (const swing of swings) {
    for (const [before, after] of designs) {
      test(`swing ${swing}, ${before} against ${after} repeats`, { timeout: 0 }, async ({
        annotate,
      }) => {
        const [unchanged, dropped] = [0, 0.06].map((drop) =>
          blockedShare({ swing, drop, before, after }),
        )
        await annotate(`Blocked: ${unchanged} of unchanged runs, ${dropped} of 6-point drops`)
        if (before === 1) expect(unchanged).toBeGreaterThan(0.02)
        // The 2% is promised only where both sides have repeats.
        else expect(unchanged).toBeLessThanOrEqual(after > 1 ? 0.02 : 0.03)
        expect(dropped).toBeGreaterThan(5 * Math.min(unchanged, 0.02))
      })
    }
  }
})
