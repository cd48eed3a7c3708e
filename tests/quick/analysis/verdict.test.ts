import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { gateBlock } from '../../../reporters/markdown/status.ts'
import { createBaseline, saveBaseline } from '../../../src/analysis/gate/baseline.ts'
import { applyGate } from '../../../src/analysis/gate/gate.ts'
import { casesOf, runOf } from './cases.ts'

const folder = mkdtempSync(join(tmpdir(), 'memtrial-verdict-'))
const path = join(folder, 'baseline.json')
afterAll(() => rmSync(folder, { recursive: true }))

const RIGHT = { scores: { accuracy: 1, evidenceRecall: 1 } }
const WRONG = { scores: { accuracy: 0, evidenceRecall: 0 } }
const ERROR = { status: 'error', scores: {} }
const times = (count, item) => Array(count).fill(item)
const run = (items, manifest) => runOf(casesOf([items]), manifest)

/** The verdict as summary.md words it, without Markdown's escapes. */
function verdict({ manifest, records, summary }, settings) {
  const gate = applyGate(manifest, records, true, { margin: 0.03, ...settings })
  const subject = { benchmark: 'quiz', split: 'full', judgeModel: null }
  return gateBlock({ ...summary, ...subject, gate }).replaceAll('\\', '')
}

function against(before, after, settings) {
  saveBaseline(path, createBaseline(before))
  return verdict(after, { baseline: path, ...settings })
}

describe('errors that MAX_ERRORS allows', () => {
  const temporal = [RIGHT, ERROR, ERROR].map((item) => ({ ...item, category: 'temporal' }))
  const mostlyFine = run([...times(20, RIGHT), ...temporal])

  test.each([
    ['temporal.accuracy=0.9', '2 of its 3 cases are errors'],
    ['macroAccuracy=0.9', '2 of its 3 cases in "temporal" are errors'],
    ['accuracy=0.9', 'Gate passed on 21 of 23 questions'],
  ])('%s: %s', (thresholds, text) => {
    expect(verdict(mostlyFine, { thresholds })).toContain(text)
  })

  test('count against a metric that only their category has', () => {
    const own = { category: 'temporal', scores: { hallucination: 0 } }
    const partial = run([...times(20, RIGHT), own, ...temporal.slice(1)])
    expect(verdict(partial, { thresholds: 'hallucination=0.1' })).toContain('2 of its 3 cases')
  })

  test('refuse a baseline gate, on whichever side they are', () => {
    const [whole, broken] = [run(times(3, RIGHT)), run([RIGHT, ERROR, ERROR])]
    expect(against(whole, broken)).toMatch(/Gate refused[\s\S]*2 of its 3 cases/)
    expect(against(broken, whole)).toMatch(/Against the baseline.*2 of its 3 cases/)
  })
})

test('a leak fails a gate that the scores pass, and is told where there is no gate', () => {
  const leaky = run([RIGHT, { ...RIGHT, leaks: 2 }, { ...RIGHT, leaks: 1 }])
  const leaks = "3 hits in 2 cases leaked from another scenario's store"
  for (const text of [verdict(leaky, { thresholds: 'accuracy=0.5' }), against(leaky, leaky)]) {
    expect(text).toContain('Gate failed')
    expect(text).toContain(leaks)
  }
  expect(verdict(leaky, {})).toContain(leaks)
})

test('a drop in recall against a baseline of the earlier rule names the change and the command', () => {
  const after = run(times(30, WRONG), { recallRule: 2 })
  const recall = { baselineMetric: 'evidenceRecall' }
  const advice = /earlier rule of recall.*memtrial baseline results\/quiz\/\S+ --out .*baseline/
  expect(against(run(times(30, RIGHT), { recallRule: 2 }), after, recall)).not.toMatch(advice)
  expect(against(run(times(30, RIGHT)), after)).not.toMatch(advice)

  writeFileSync(path, readFileSync(path, 'utf8').replace(/.*"recallRule".*\n/, ''))
  expect(verdict(after, { baseline: path, ...recall })).toMatch(advice)
})

test('replaced replies are told of the run and of its baseline', () => {
  const clean = run(times(30, RIGHT))
  const replaced = { ...clean, summary: { ...clean.summary, replacedCases: 3 } }
  expect(against(clean, clean)).not.toContain('replaced')
  expect(against(clean, replaced)).toContain('3 of 30 cases rest on selectively replaced replies')
  expect(verdict(replaced, {})).toMatch(/No gate[\s\S]*3 of 30 cases rest on/)
  expect(against(replaced, clean)).toContain('In the baseline, 3 cases rested on')
})

test('a baseline of the earlier lexical judge is refused with the upgrade step', () => {
  const judged = (judgePrompts) => run([RIGHT], { fingerprint: { judge: 'lexical', judgePrompts } })
  expect(against(judged(null), judged('lexical-2'))).toContain('The lexical judge now compares')
})

test("the hits of a backend's own answer are not gated against those of a search", () => {
  const answered = run([RIGHT], { fingerprint: { answerer: 'adapter' } })
  const text = against(run([RIGHT]), answered, { baselineMetric: 'evidenceRecall' })
  expect(text).toContain('small-model in the baseline, adapter now')
})
