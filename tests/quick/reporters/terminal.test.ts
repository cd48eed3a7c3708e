import { stripVTControlCharacters } from 'node:util'
import { describe, expect, test } from 'vitest'
import { formatGate, formatScores } from '../../../reporters/terminal.ts'
import { BASELINE_CHECK, FAILED_GATE, makeRecords, makeRun, THRESHOLD_CHECK } from './fixtures.ts'

function scoresOf(options) {
  const { summary, manifest, folder } = makeRun(options)
  return stripVTControlCharacters(formatScores(summary, manifest, folder))
}

function gateOf(gate) {
  const { summary } = makeRun({ summary: { gate: { thresholds: [], baseline: null, ...gate } } })
  return stripVTControlCharacters(formatGate(summary)).replace(/\s+/g, ' ')
}

describe('formatScores', () => {
  test('gives scores with n and interval, causes, latency, cost and the folder on one screen', () => {
    const screen = scoresOf()
    expect(screen).toMatch(/temporal +20 +50\.0% +\d+\.\d to \d+\.\d/)
    expect(screen).toMatch(/overall +40 +75\.0% +\d+\.\d to \d+\.\d/)
    expect(screen).toMatch(/contextTokens .*lower is better +40 +1,200/)
    expect(screen).toMatch(/never stored +5 +1 +12\.5/)
    expect(screen).toContain('search 12 ms / 1.5 s')
    expect(screen).toContain('$0.25 for 40 model calls, 10 of them cached, which saved $0.10')
    expect(screen).toContain('results/harbour/one')
    expect(screen).not.toContain('unmeasured')
    const lines = screen.split('\n')
    expect(lines.length).toBeLessThan(30)
    expect(lines.filter((line) => line.length > 100)).toEqual([])
  })

  test('states fallbacks and notes', () => {
    const screen = scoresOf({ summary: { fallbacks: ['split', 'judge'], notes: ['A note.'] } })
    expect(screen).toMatch(/bundled sample.*lexical\s+judge/s)
    expect(screen).toContain('A note.')
  })

  test('says what went wrong in an incomplete run, and keeps a command whole', () => {
    const cure = `Run this again: ${'MEMTRIAL_X=1 '.repeat(10)}npx vitest run`
    const screen = scoresOf({
      records: makeRecords(3, () => ({ status: 'error', correct: null, scores: {} })),
      summary: {
        complete: false,
        problems: [cure],
        errors: [{ stage: 'judge', message: 'HTTP 500', count: 3 }],
      },
    })
    expect(screen).toContain('0 of 3 cases scored, 3 errors')
    expect(screen).toMatch(/incomplete.*3 × judge: HTTP 500/s)
    expect(screen).toContain(cure)
    expect(screen).not.toContain('%')
  })

  test('leads with another metric where the headline was not measured', () => {
    const records = makeRecords(10, () => ({ scores: { evidenceRecall: 0.25 } }))
    expect(scoresOf({ records })).toMatch(/n +evidenceRecall.*overall +10 +25\.0%/s)
  })

  test('marks an interval from few histories', () => {
    const screen = scoresOf({ records: makeRecords(20, () => ({ scenario: 'only' })) })
    expect(screen).toMatch(/overall.*\d\* .*these histories only/s)
  })

  test('advises a list method where causes are unknown for want of one', () => {
    const records = makeRecords(8, () => ({ cause: { name: 'unknown', estimated: false } }))
    const withStoreSize = (memories) => ({
      records,
      summary: { ingested: { scenarios: 1, memories } },
    })
    expect(scoresOf(withStoreSize(null))).toContain('list method')
    expect(scoresOf(withStoreSize(9))).not.toContain('list method')
  })

  test('cuts a long list of metrics, but not the familiar ones', () => {
    const names = [...Array.from({ length: 20 }, (_, at) => `own${at}`), 'evidenceRecall', 'bleu']
    const scores = Object.fromEntries(names.map((name) => [name, 1]))
    const metrics = names.map((name) => ({ name, kind: 'mean' }))
    const screen = scoresOf({ records: makeRecords(5, () => ({ scores })), manifest: { metrics } })
    expect(screen).toMatch(/own10 .*\n +evidenceRecall .*\n +bleu .*\n +And 9 more in report.md/)
  })

  test('never shows an unknown cost as zero', () => {
    const screen = scoresOf({ summary: { cost: { usd: null, savedUsd: null, partial: true } } })
    expect(screen).toContain('unknown for 40 model calls')
  })
})

describe('formatGate', () => {
  test.each([
    ['none', 'No gate'],
    ['passed', 'Gate passed'],
    ['failed', 'Gate failed'],
    ['skipped', 'Gate not applied'],
    ['refused', 'Gate refused'],
  ])('names the adapter, answerer and judge when the status is %s', (status, title) => {
    expect(gateOf({ status })).toContain(
      `${title}: harbour (split full), adapter mine, answerer small-model, judge builtin (large-model)`,
    )
  })

  test('tells each check', () => {
    const text = gateOf(FAILED_GATE)
    expect(text).toContain('fail temporal.accuracy is 0.500 and must be at least 0.6')
    expect(text).toContain('chance can flip')
    expect(text).toContain('accuracy is 0.750 against 0.775 in the baseline main.json')
    expect(text).toContain('-0.025 (95% interval -0.040 to -0.010)')
    expect(text).toContain('1 got better and 2 worse')
    expect(text).toContain('smallest detectable change is 0.021')
    expect(text).toContain('talk-0/q0, talk-4/q4')
  })

  test('never rounds a failing value up to its threshold', () => {
    const thresholds = [{ ...THRESHOLD_CHECK, value: 0.59996 }]
    expect(gateOf({ status: 'failed', thresholds })).toContain('is 0.59996 and')
  })

  test.each([
    [true, 'It blocks'],
    [false, 'It does not block'],
  ])('says whether an inconclusive result blocks (%s)', (blocked, words) => {
    const baseline = { ...BASELINE_CHECK, verdict: 'inconclusive', blocked }
    expect(gateOf({ status: blocked ? 'failed' : 'passed', baseline })).toContain(words)
  })

  test('gives the reason for a refusal', () => {
    expect(gateOf({ status: 'refused', reason: 'Other data.' })).toContain('Other data.')
  })
})
