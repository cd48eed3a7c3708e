import { describe, expect, test } from 'vitest'
import { formatPullRequest, formatReport } from '../../../reporters/markdown.ts'
import { BASELINE_CHECK, FAILED_GATE, makeRecords, makeRun } from './fixtures.ts'

function format(formatter, options) {
  const { summary, manifest, records } = makeRun(options)
  return formatter(summary, manifest, records)
}

describe('formatReport', () => {
  test('gives the scores, the causes per category and how the run was made', () => {
    const report = format(formatReport)
    expect(report).toContain('**Accuracy: 75.0%** (95% interval')
    expect(report).toMatch(/\| temporal \| 20 \| 50\.0% \| .* \| 50\.0% \| 1,200 \|/)
    expect(report).toContain('| temporal | 25.0 (5) | 25.0 (5) |')
    expect(report).toContain('| At pier 0 | In the marina | never stored (estimated) |')
    expect(report).toContain('| Judge model as served | large-model-1 |')
    expect(report).toContain('**No gate:**')
  })

  test("shows each nugget with its score and the judge's reason", () => {
    const nuggets = [{ text: 'Names the pier', score: 0.5, reason: 'Only the harbour' }]
    const report = format(formatReport, { records: makeRecords(2, () => ({ nuggets })) })
    expect(report).toContain('| talk-1/q1 | Names the pier | Only the harbour | 0.5 |')
  })

  test('cuts a long list across the categories, and says so', () => {
    const records = makeRecords(500, (index) => ({
      correct: false,
      category: index < 490 ? 'early' : 'late',
    }))
    const report = format(formatReport, { records })
    expect(report).toContain('| talk-4/q499 | late |')
    expect(report).toContain('400 more are in')
  })
})

describe('formatPullRequest', () => {
  test('leads with the gate, and lists the questions that flipped', () => {
    const comment = format(formatPullRequest, { summary: { gate: FAILED_GATE } })
    expect(comment.split('\n')[2]).toMatch(/^❌ \*\*Gate failed/)
    expect(comment).toMatch(/Worse than the baseline: 2.*boat 0.*boat 4.*Better than.*boat 1/s)
  })

  test.each([
    ['long answers', () => ({ answer: '<'.repeat(50_000) })],
    ['a category per question', (index) => ({ category: `category-${index}` })],
  ])('fits a comment with %s', (_, more) => {
    const records = makeRecords(600, more)
    const baseline = { ...BASELINE_CHECK, lost: records.map(({ id }) => id) }
    const summary = { gate: { ...FAILED_GATE, baseline } }
    const comment = format(formatPullRequest, { records, summary })
    expect(comment.length).toBeLessThanOrEqual(16_000)
    expect(comment).toContain('Gate failed')
    expect(comment).toContain('Accuracy: 75.0%')
    expect(comment.split('<details>').length).toBe(comment.split('</details>').length)
  })
})

test.each([formatReport, formatPullRequest])('%o states what qualifies the scores', (formatter) => {
  const summary = { complete: false, problems: ['Run it again.'], fallbacks: ['answerer'] }
  expect(format(formatter, { summary })).toMatch(/incomplete.*Run it again.*extractive answerer/s)
})
