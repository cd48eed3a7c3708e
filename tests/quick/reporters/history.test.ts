import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seriesOf } from '../../../reporters/history/series.ts'
import { writeHistory } from '../../../reporters/history/write.ts'
import { readHistory } from '../../../src/analysis/compare/history.ts'
import { scratch } from '../../support/scratch.ts'
import { recordsWhere, writeRun } from './run-folders.ts'

function linesOf(root, metric) {
  const { runs } = readHistory(root)
  const spec = runs[0].manifest.metrics.find(({ name }) => name === metric)
  return seriesOf(runs, spec).map(({ adapter, harness, runs: own }) => [
    `${adapter} ${harness}`.trim(),
    own.map(({ manifest }) => manifest.run).join(),
  ])
}

function pageOf(root, options = {}) {
  writeHistory(readHistory(root), join(root, 'index.html'), options)
  return readFileSync(join(root, 'index.html'), 'utf8')
}

test('a line joins only one adapter, under the harness that shapes the metric', () => {
  const { root } = scratch()
  writeRun(root, 'z', { day: 1 })
  writeRun(root, 'judged', { day: 2, fingerprint: { judgeModel: 'other' } })
  writeRun(root, 'rival', { day: 3, adapter: 'rival' })
  writeRun(root, 'a', { day: 4 })
  expect(linesOf(root, 'accuracy')).toEqual([
    ['mine judge model large-model', 'z,a'],
    ['rival judge model large-model', 'rival'],
    ['mine judge model other', 'judged'],
  ])
  expect(linesOf(root, 'evidenceRecall')).toEqual([
    ['mine', 'z,judged,a'],
    ['rival', 'rival'],
  ])
  const previous = readHistory(root).runs.map((run) => run.previous?.manifest.run)
  expect(previous).toEqual([undefined, 'z', undefined, 'z'])
})

test('other questions or another rule of recall start another line', () => {
  const { root } = scratch()
  writeRun(root, 'all')
  writeRun(root, 'some', { day: 2, records: recordsWhere(() => true).slice(0, 10) })
  writeRun(root, 'rule', { day: 3, manifest: { recallRule: 2 } })
  expect(linesOf(root, 'accuracy').map(([, runs]) => runs)).toEqual(['all,rule', 'some'])
  expect(linesOf(root, 'evidenceRecall').map(([, runs]) => runs)).toEqual(['all', 'some', 'rule'])
})

test('the list needs no records, and a run without them is compared by its summary', () => {
  const { root } = scratch()
  const runs = [
    writeRun(root, 'a'),
    writeRun(root, 'b', { day: 2, records: recordsWhere((at) => at > 3) }),
  ]
  for (const { folder } of runs) rmSync(join(folder, 'records.jsonl'))
  const page = pageOf(root)
  expect(page).toMatch(/-10\.0 points<small>since c0ffee1.*href="#change=harbour%2Fb"/s)
})

test('unfinished runs are listed but not plotted, and a damaged one is named', () => {
  const { root } = scratch()
  writeRun(root, 'whole')
  const [first, ...rest] = recordsWhere(() => true)
  const error = { stage: 'search', message: 'Down.' }
  writeRun(root, 'errors', { day: 2, records: [{ ...first, status: 'error', error }, ...rest] })
  rmSync(join(writeRun(root, 'running', { day: 3 }).folder, 'summary.json'))
  writeFileSync(join(writeRun(root, 'damaged', { day: 4 }).folder, 'summary.json'), '{}')
  expect(linesOf(root, 'accuracy')).toEqual([['mine', 'whole']])
  expect(pageOf(root)).toMatch(/damaged.summary\.json is damaged.*Not ended.*Incomplete.*No gate/s)
})

test('only the newest runs are compared by question, unless all are asked for', () => {
  const { root } = scratch()
  const { folder } = writeRun(root, 'first', { records: recordsWhere(() => true).slice(0, 2) })
  for (let copy = 0; copy < 52; copy++) cpSync(folder, `${folder}-${copy}`, { recursive: true })
  const count = () => readdirSync(join(root, 'comparisons')).length
  expect([pageOf(root).match(/>Compare</g).length, count()]).toEqual([52, 50])
  expect([pageOf(root, { compareAll: true }).includes('#change='), count()]).toEqual([false, 52])
})
