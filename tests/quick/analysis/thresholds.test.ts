import { describe, expect, test } from 'vitest'
import { applyGate, checkGate } from '../../../src/analysis/gate/gate.ts'
import { parseThresholds } from '../../../src/analysis/gate/thresholds.ts'
import { casesOf, evenRun, runOf } from './cases.ts'

const scores = { accuracy: 1, f1: 0.5, evidenceRecall: 0.8, hallucination: 0.1, penalised: -0.25 }
const records = casesOf([
  [
    { scores },
    { scores, tags: ['hard'] },
    { scores },
    { category: 'temporal', scores: { accuracy: 0, contextTokens: 900 } },
  ],
])
const gate = (thresholds, manifest = {}, cases = records) =>
  applyGate(runOf(cases, manifest).manifest, cases, true, { thresholds })

describe('reading thresholds', () => {
  test('takes spaces, lines, a last comma and an object', () => {
    const expected = [
      { group: null, metric: 'accuracy', operator: '=', value: 0.6 },
      { group: 'multi-hop', metric: 'f1', operator: '<=', value: -0.5 },
    ]
    expect(parseThresholds(' accuracy = .6,\r\n multi-hop.f1<=-0.5, ')).toEqual(expected)
    expect(parseThresholds({ accuracy: 0.6, 'multi-hop.f1<': -0.5 })).toEqual(expected)
  })

  test.for(['0.6', 'accuracy', 'accuracy=', 'accuracy>0.6', 'accuracy=60%', 'accuracy=0,6', ','])(
    'refuses %j',
    (text) => expect(() => parseThresholds(text)).toThrow(/cannot be read.*accuracy=0\.6/),
  )
})

test.for([
  ['accuracy=0.75', 'passed'],
  ['accuracy=0.7501', 'failed'],
  ['Accuracy<=0.7', 'failed'],
  ['macroAccuracy=0.6', 'failed'],
  ['accuracy=0.7,temporal.accuracy=0.1', 'failed'],
  ['FACTUAL.accuracy=1,hard.f1=0.5', 'passed'],
  ['hallucination=0.1', 'passed'],
  ['hallucination=0.05', 'failed'],
  ['hallucination>=0.2', 'failed'],
  ['penalised=-0.3', 'passed'],
  ['penalised=-0.2', 'failed'],
  ['contextTokens=1000', 'passed'],
  [undefined, 'none'],
])('%s has %s', ([thresholds, status]) => {
  expect(gate(thresholds).status).toBe(status)
})

test.for([
  ['acuracy=0.5', /no metric "acuracy". Did you mean "accuracy"/],
  ['temporl.accuracy=0.5', /no category or tag "temporl". Did you mean "temporal"/],
  ['accuracy=60', /between 0 and 1. For 60%, write 0.6/],
  ['accuracy=-0.5', /between 0 and 1\.$/],
  ['temporal.evidenceRecall=0.5', /no scored case has this metric.*turnIds/],
])('%s is refused', ([thresholds, reason]) => {
  expect(gate(thresholds)).toMatchObject({
    status: 'refused',
    reason: expect.stringMatching(reason),
  })
})

test('a category that is not selected is refused, before the run if the plan is known', () => {
  const cases = records.slice(0, 3)
  const settings = { thresholds: 'temporal.accuracy=0.5' }
  expect(() => checkGate(runOf(cases).manifest, settings, cases)).toThrow('no case in "temporal"')
  expect(gate(settings.thresholds, {}, cases).reason).toContain('no case in "temporal"')
})

test('an incomplete run is not gated', () => {
  const result = applyGate(runOf(records).manifest, records, false, { thresholds: 'accuracy=0' })
  expect(result).toMatchObject({ status: 'skipped', thresholds: [] })
})

test('a metric of a stage that does not run is refused', () => {
  expect(gate('accuracy=0.5', { until: 'search' }).reason).toContain('stops after search')
  expect(gate('evidenceRecall=0.5', { until: 'search' }).status).toBe('passed')
})

test('a threshold inside the interval is marked as within noise', () => {
  const { thresholds } = gate('accuracy=0.69,accuracy=0.6', {}, evenRun(70).records)
  expect(thresholds.map((check) => check.withinNoise)).toEqual([true, false])
})

describe('fallbacks', () => {
  test.for([
    ['adapter', 'evidenceRecall', 'MEMTRIAL_ADAPTER=mine'],
    ['split', 'evidenceRecall', 'MEMTRIAL_SPLIT=sample'],
    ['answerer', 'f1', 'MEMTRIAL_JUDGE=lexical'],
    ['judge', 'accuracy', 'MEMTRIAL_JUDGE=lexical'],
  ])('the %s refuses %s, with the line to paste', ([fallback, metric, line]) => {
    const { status, reason } = gate(`${metric}=0`, { fallbacks: [fallback] })
    expect([status, reason.split('\n').at(-1).trim()]).toEqual(['refused', line])
  })

  test('those that the metric does not depend on are no obstacle', () => {
    expect(gate('evidenceRecall=0.5', { fallbacks: ['answerer', 'judge'] }).status).toBe('passed')
    expect(gate('f1=0.5', { fallbacks: ['judge'] }).status).toBe('passed')
  })
})
