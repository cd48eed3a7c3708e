import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { createBaseline, loadBaseline, saveBaseline } from '../../../src/analysis/gate/baseline.ts'
import { applyGate } from '../../../src/analysis/gate/gate.ts'
import { casesOf, evenRun, runOf, runsDifferingBy } from './cases.ts'

const folder = mkdtempSync(join(tmpdir(), 'memtrial-baseline-'))
const path = join(folder, 'baseline.json')
afterAll(() => rmSync(folder, { recursive: true }))

function gate(before, { manifest, records }, settings = {}) {
  saveBaseline(path, createBaseline(before))
  return applyGate(manifest, records, true, { baseline: path, margin: 0.03, ...settings })
}

function gateFlips(scenarios, settings) {
  const [before, after] = runsDifferingBy(scenarios)
  return gate(runOf(before), runOf(after), settings)
}

const flatRun = (scores) => runOf(casesOf(Array(10).fill(Array(50).fill({ scores }))))

describe('verdicts', () => {
  test('an unchanged run passes', () => {
    expect(gate(evenRun(70), evenRun(70))).toMatchObject({
      status: 'passed',
      baseline: { verdict: 'pass', difference: 0, n: 1000, gained: [], lost: [] },
    })
  })

  test('a clear drop fails, and names the questions that flipped', () => {
    const { status, baseline } = gateFlips(Array(10).fill([1, 7, 100]))
    expect([status, baseline.verdict]).toEqual(['failed', 'fail'])
    expect(baseline.difference).toBeCloseTo(-0.06)
    expect(baseline.interval[1]).toBeLessThan(0)
    expect(baseline.minimumDetectable).toBeCloseTo(0.0279, 3)
    expect([baseline.gained[0], baseline.lost[0], baseline.lost.length]).toEqual([
      's0/q0',
      's0/q1',
      70,
    ])
  })

  test('a certain drop within the margin passes', () => {
    expect(gate(evenRun(70), evenRun(69)).baseline.verdict).toBe('pass')
    expect(gate(evenRun(70), evenRun(69), { margin: 0 }).baseline.verdict).toBe('fail')
  })

  test('an inconclusive result blocks only when strict, or beyond the margin', () => {
    const atMargin = [[2, 5, 100]]
    const inconclusive = (status) => ({ status, baseline: { verdict: 'inconclusive' } })
    expect(gateFlips(atMargin)).toMatchObject(inconclusive('passed'))
    expect(gateFlips(atMargin, { strictBaseline: true })).toMatchObject(inconclusive('failed'))
    const oneCollapsed = [[0, 100, 100], ...Array(9).fill([0, 0, 100])]
    expect(gateFlips(oneCollapsed)).toMatchObject(inconclusive('failed'))
  })

  test('one question is inconclusive, and blocks if it is lost', () => {
    expect(gateFlips([[0, 0, 1]])).toMatchObject({ status: 'passed', baseline: { interval: null } })
    expect(gateFlips([[0, 1, 1]]).status).toBe('failed')
  })

  test('thresholds and the baseline must both hold', () => {
    expect(gate(evenRun(70), evenRun(70), { thresholds: 'accuracy=0.8' }).status).toBe('failed')
    expect(gate(evenRun(70), evenRun(60), { thresholds: 'accuracy=0.5' }).status).toBe('failed')
  })

  test.for([
    ['hallucination', 0.1, 0.2, 0.03],
    ['penalised', -0.2, -0.4, 0.03],
    ['contextTokens', 900, 1100, 100],
  ])('%s is worse from %d to %d, and better back', ([baselineMetric, good, bad, margin]) => {
    const [better, worse] = [good, bad].map((score) => flatRun({ [baselineMetric]: score }))
    const settings = { baselineMetric, margin }
    const { verdict, difference, lost } = gate(better, worse, settings).baseline
    expect([verdict, difference, lost.length]).toEqual(['fail', expect.closeTo(bad - good), 500])
    expect(gate(worse, better, settings).baseline.verdict).toBe('pass')
  })

  test("the file's rounding flips no question", () => {
    const run = flatRun({ f1: 1 / 3 })
    const { baseline } = gate(run, run, { baselineMetric: 'f1' })
    expect(baseline).toMatchObject({ difference: 0, gained: [], lost: [] })
  })
})

describe('selections', () => {
  test('a subset is paired with the same questions of the baseline', () => {
    const subset = runOf(evenRun(70).records.slice(60, 80))
    const { baseline } = gate(evenRun(70), subset)
    expect(baseline).toMatchObject({ n: 20, baselineValue: 0.5, value: 0.5 })
  })

  test('a question that was an error on either side is left out', () => {
    const error = { status: 'error', scores: {} }
    const result = gate(runOf(casesOf([[error, 1, 1, 1]])), runOf(casesOf([[0, error, 1, 1]])))
    expect(result.baseline).toMatchObject({ n: 2, difference: 0 })
  })

  test('a baseline that lacks a selected question is refused', () => {
    const { reason } = gate(runOf(evenRun(70).records.slice(1)), evenRun(70))
    expect(reason).toContain('lacks 1 of the 1000 selected questions, such as s0/q0')
  })
})

describe('refusals', () => {
  test.for([
    [
      { data: 'd'.repeat(64) },
      'data: full (aaaaaaaaaaaa) in the baseline, full (dddddddddddd) now',
    ],
    [{ benchmark: 'other' }, 'its benchmark is quiz, not other'],
    [{ benchmarkVersion: 2 }, 'benchmark version: 1 in the baseline, 2 now'],
    [{ options: { rubric: 'strict' } }, 'benchmark options: {} in the baseline'],
    [{ topK: 5 }, 'top-k: 20 in the baseline, 5 now'],
    [{ answerer: 'big-model' }, 'answer model: small-model in the baseline, big-model now'],
    [{ answerParams: { temperature: 1 } }, 'answer parameters'],
    [{ answerPrompts: 'new' }, 'answer prompts'],
    [{ judge: 'lexical', judgeModel: null }, 'judge model: small-model in the baseline, none now'],
    [{ judgePrompts: 'new' }, 'judge prompts'],
    [{ judgeVotes: 3 }, 'judge votes'],
  ])('names the difference %j', ([fingerprint, reason]) => {
    const result = gate(evenRun(70), evenRun(70, { fingerprint }))
    expect(result).toMatchObject({ status: 'refused', reason: expect.stringContaining(reason) })
  })

  test('another adapter is no difference, nor are models to a retrieval metric', () => {
    const before = flatRun({ evidenceRecall: 0.5 })
    const fingerprint = { answerer: 'none', judge: 'none', judgeModel: null }
    const after = runOf(before.records, { label: 'theirs', fingerprint, until: 'search' })
    expect(gate(before, after, { baselineMetric: 'evidenceRecall' }).status).toBe('passed')
  })

  test('a fallback is named before the difference that it causes', () => {
    const keyless = evenRun(70, { fallbacks: ['judge'], fingerprint: { judge: 'lexical' } })
    expect(gate(evenRun(70), keyless).reason).toContain('no judge model is configured')
  })

  test('a metric that either side lacks', () => {
    const [has, lacks] = [flatRun({ f1: 1 }), flatRun({ accuracy: 1 })]
    expect(gate(lacks, has, { baselineMetric: 'f1' }).reason).toContain('it has no "f1"')
    expect(gate(has, lacks, { baselineMetric: 'f1' }).reason).toContain('no scored case has')
  })

  test('a margin written in points', () => {
    expect(gate(evenRun(70), evenRun(0), { margin: 3 }).reason).toContain('MEMTRIAL_MARGIN=0.03')
  })

  test('an incomplete run cannot be a baseline', () => {
    const run = { ...evenRun(70), summary: { complete: false } }
    expect(() => createBaseline(run)).toThrow('is incomplete')
  })
})

describe('the file', () => {
  const baseline = createBaseline(runOf(casesOf([[1, 0]])))

  function rewritten(change) {
    const file = join(mkdtempSync(join(folder, 'file-')), 'baseline.json')
    saveBaseline(file, baseline)
    writeFileSync(file, change(readFileSync(file, 'utf8')))
    return file
  }

  test.for([
    ['Windows line ends and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['another layout', (text) => JSON.stringify(JSON.parse(text), null, '\t')],
  ])('is read with %s', ([, change]) => {
    expect(loadBaseline(rewritten(change))).toEqual(baseline)
  })

  test.for([
    ['is damaged', (text) => text.slice(0, -9)],
    ['merge conflict', (text) => text.replace('  "run"', '<<<<<<< HEAD\n  "run"')],
    ['"s0/q0" does not have 1 scores', (text) => text.replace('[1]', '[1,1]')],
    ['cases.s0/q0.0', (text) => text.replace('[1]', '["yes"]')],
    ['newer memtrial', (text) => text.replace('"baselineVersion": 1', '"baselineVersion": 2')],
    ['is not a baseline', () => '{"formatVersion": 1}'],
  ])('is refused with: %s', ([message, change]) => {
    expect(() => loadBaseline(rewritten(change))).toThrow(message)
  })

  test('never replaces another kind of file', () => {
    const file = rewritten(() => 'notes')
    expect(() => saveBaseline(file, baseline)).toThrow('is not a baseline')
    expect(readFileSync(file, 'utf8')).toBe('notes')
  })
})
