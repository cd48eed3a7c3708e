import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { gateBlock } from '../../../reporters/markdown/status.ts'
import { createBaseline, saveBaseline } from '../../../src/analysis/gate/baseline.ts'
import { applyGate } from '../../../src/analysis/gate/gate.ts'
import { casesOf, runOf, verdicts } from './cases.ts'

const folder = mkdtempSync(join(tmpdir(), 'memtrial-margins-'))
const path = join(folder, 'baseline.json')
afterAll(() => rmSync(folder, { recursive: true }))

const BOTH = ['evidenceRecall', 'contextTokens']

function runWith(recall, contextTokens, more = {}) {
  const items = verdicts(recall, 100).map((evidenceRecall) => ({
    scores: { evidenceRecall, contextTokens, ...more },
  }))
  const manifest = { headline: 'evidenceRecall', settings: { out: 'results' } }
  return runOf(casesOf(Array(10).fill(items)), manifest)
}

function against({ manifest, records, summary }, settings, before = runWith(50, 400)) {
  saveBaseline(path, createBaseline(before, settings.keep))
  const gate = applyGate(manifest, records, true, { baseline: path, ...settings })
  const text = gateBlock({ ...summary, benchmark: 'quiz', judgeModel: null, gate })
  return { ...gate, text: text.replaceAll('\\', '') }
}

test.each([
  [50, 400, undefined, 'passed'],
  [50, 408, undefined, 'passed'],
  [50, 430, undefined, 'failed'],
  [50, 408, 0.05, 'passed'],
  [50, 430, '10%', 'passed'],
  [44, 400, '10%', 'failed'],
  [44, 430, '0.1,10%', 'passed'],
  [44, 430, 'evidenceRecall=0.1, contextTokens=10%', 'passed'],
  [44, 430, { evidenceRecall: 0.1, contextTokens: 20 }, 'failed'],
])('recall %d and %d tokens with a margin of %j: %s', (recall, tokens, margin, status) => {
  expect(against(runWith(recall, tokens), { baselineMetric: BOTH, margin }).status).toBe(status)
})

test('a bare margin on a count alone is in its own unit', () => {
  const settings = { baselineMetric: 'contextTokens', margin: 50 }
  expect(against(runWith(50, 440), settings).baseline).toMatchObject({ margin: 50, blocked: false })
})

test.each([
  ['3%', 'is for counts'],
  ['evidenceRecall=3', 'would let any'],
  ['evidenceRecal=0.1', 'There is no metric'],
  ['a lot', 'cannot be read'],
])('the margin %s is refused', (margin, reason) => {
  expect(against(runWith(50, 400), { margin }).reason).toContain(reason)
})

test('recall bought with context is blocked, and the blocked metric leads', () => {
  const gate = against(runWith(86, 7868), { baselineMetric: BOTH })
  expect(gate.baseline).toMatchObject({ metric: 'contextTokens', blocked: true, marginShare: 0.03 })
  expect(gate.otherBaselines).toMatchObject([{ metric: 'evidenceRecall', verdict: 'pass' }])
  expect(gate.text).not.toContain('out of date')
})

test('a large change in context is told though it is neither gated nor asked to be kept', () => {
  const settings = { keep: ['evidenceRecall'] }
  expect(against(runWith(50, 7868), settings).text).toContain('grew from 400 to 7,868 tokens')
  expect(against(runWith(50, 200), settings).text).toContain('shrank from 400 to 200')
  expect(against(runWith(50, 420), settings).text).not.toContain('The context')
})

test('a baseline that is beaten by far is told, with the command that renews it', () => {
  expect(against(runWith(83, 400), {}).text).toMatch(
    /out of date.*npx memtrial baseline results\/quiz\/mine-1 --out .*baseline.json/,
  )
  expect(against(runWith(52, 400), {}).text).not.toContain('out of date')
  const judged = runWith(50, 400, { accuracy: 1 })
  expect(against(runWith(83, 400), {}, judged).text).toContain('all its questions and stages')
})
