import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { formatComparison } from '../../../reporters/comparison.ts'
import { formatHtml } from '../../../reporters/html/index.ts'
import { compareRuns } from '../../../src/analysis/compare/compare.ts'
import { createBaseline, saveBaseline } from '../../../src/analysis/gate/baseline.ts'
import { scratch } from '../../support/scratch.ts'
import { makeRecords, makeRun } from './fixtures.ts'
import { recordsWhere, writeRegression, writeRun } from './run-folders.ts'

const read = ({ folder }, name) => readFileSync(join(folder, name), 'utf8')

test('Markdown has each category and regression before and after', () => {
  const { after } = writeRegression(scratch().root)
  for (const name of ['summary.md', 'report.md']) {
    const text = read(after, name)
    expect(text).toMatch(/\| temporal \| 100\.0% \| 50\.0% \| -50\.0 points \|.*\| 10 \| 0 \|/)
    expect(text).toMatch(/\| single-hop \| 95\.0% \| 100\.0% \| \+5\.0 points \|.*\| 0 \| 1 \|/)
    expect(text).toContain('| At pier 4 | 1 | 0 | Pier 4 | In the marina |')
  }
})

test('a search-only run against a baseline file has scores, and no columns for answers', () => {
  const { root } = scratch()
  const searched = (isFound) => ({
    manifest: { until: 'search', headline: 'evidenceRecall' },
    records: recordsWhere(isFound).map(({ scores: { accuracy: _, ...scores }, ...record }) => ({
      ...record,
      scores,
      answer: null,
      correct: null,
      cause: undefined,
    })),
  })
  const baseline = join(root, 'baseline.json')
  saveBaseline(
    baseline,
    createBaseline(
      writeRun(
        root,
        'before',
        searched(() => true),
      ),
    ),
  )
  const after = writeRun(root, 'after', { ...searched((index) => index !== 4), gate: { baseline } })
  expect(read(after, 'summary.md')).toContain('| Gold | evidenceRecall before | After |\n')
  expect(read(after, 'summary.md')).toContain('| At pier 4 | 1 | 0 |\n')
})

test('a comparison names commits, and links each run from where it is written', () => {
  const { root } = scratch()
  const runs = [writeRun(root, 'a (1)'), writeRun(root, 'b #2', { day: 2 })]
  const format = (name) => formatComparison(compareRuns(runs), name, join(root, 'boards'))
  expect(format('markdown')).toContain('([report](../harbour/a%20%281%29/report.md)) | c0ffee1')
  expect(format('html')).toContain('<a href="../harbour/b%20%232/report.html">b #2</a>')
  for (const name of ['terminal', 'csv', 'json']) expect(format(name)).toMatch(/c0ffee1.*c0ffee2/s)
})

test('lost points add up to the headline, where right answers also lose some', () => {
  const records = makeRecords(40, (index) => ({
    scores: { accuracy: Number(index % 4 !== 0), score: index % 4 === 0 ? 0.25 : 0.75 },
  }))
  const metrics = ['accuracy', 'score'].map((name) => ({ name, kind: 'mean' }))
  const run = makeRun({ records, manifest: { metrics, headline: 'score' } })
  const page = [...formatHtml(run)].join('')
  const lost = [...page.matchAll(/([\d.]+)<small>points lost/g)].map(([, points]) => points)
  expect(run.summary.categories.temporal.metrics.score.value).toBe(0.5)
  expect(lost).toEqual(['50.0', '25.0'])
})
