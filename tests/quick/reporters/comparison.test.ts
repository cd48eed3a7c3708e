import { stripVTControlCharacters } from 'node:util'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { formatComparison } from '../../../reporters/comparison.ts'
import { makeComparison } from './fixtures.ts'

const comparison = makeComparison()

test('the terminal ranks the runs, with ties', () => {
  const screen = stripVTControlCharacters(formatComparison(comparison, 'terminal'))
  expect(screen).toMatch(
    /1= +strong +80\.0% .* 900 +12 ms +1\.5 s +\$1\.25\n +1= +close .*\n +3 +weak/,
  )
  expect(screen).toMatch(/weak +strong +B +\+60\.0 points .* 120 +0/)
  expect(screen).toMatch(/close +strong +tie/)
  expect(screen).toMatch(/temporal +100 +80\.0% +79\.0% +20\.0%/)
})

test('the Markdown chart is drawn to scale', () => {
  const markdown = formatComparison(comparison, 'markdown')
  const lengths = [...markdown.matchAll(/\| (\w+) \| ([█▓]+)/g)].map(([, run, bar]) => [
    run,
    bar.length,
  ])
  expect(Object.fromEntries(lengths)).toEqual({ strong: 32, close: 32, weak: 8 })
})

test('the JSON is the comparison', () => {
  expect(JSON.parse(formatComparison(comparison, 'json'))).toEqual(comparison)
})

test('the CSV has a row per run, in which a negative value stays a number', () => {
  const runs = comparison.runs.map((run) => ({ ...run, interval: [-0.5, 1], contextTokens: null }))
  const rows = parse(formatComparison({ ...comparison, runs }, 'csv'), { columns: true })
  expect(rows.map(({ run }) => run)).toEqual(['strong', 'close', 'weak'])
  expect(rows[0]).toMatchObject({
    rank: '1',
    value: '0.8',
    low: '-0.5',
    'temporal.accuracy': '0.8',
    contextTokens: '',
    complete: 'true',
  })
})

test.for([
  [0, /strong .* 1\.5 s +–\n/, ''],
  [0.5, /strong .* 1\.5 s +≥ \$0\.50/, '0.5'],
])('imported answers, judged for $%d, do not pass as that cheap', ([usd, row, costUsd]) => {
  const runs = comparison.runs.map((run) => ({
    ...run,
    summary: { ...run.summary, answerer: 'imported', cost: { ...run.summary.cost, usd } },
  }))
  const format = (name) => stripVTControlCharacters(formatComparison({ ...comparison, runs }, name))
  expect(format('terminal')).toMatch(row)
  expect(parse(format('csv'), { columns: true })[0]).toMatchObject({ costUsd, costPartial: 'true' })
})

test('the HTML plots the metric against context tokens, a run without context included', () => {
  const page = formatComparison(comparison, 'html')
  const points = [...page.matchAll(/<circle cx="([\d.]+)%" cy="([\d.]+)%"/g)]
  // The ticks are 0, 100, 1k, 10k and 100k.
  expect(points.map(([, x, y]) => [Math.round(x), Math.round(y)])).toEqual([
    [0, 80],
    [83, 21],
    [49, 20],
  ])
})

describe.each(['terminal', 'markdown', 'html'])('the %s format', (format) => {
  const textOf = (more) =>
    stripVTControlCharacters(formatComparison({ ...comparison, ...more }, format)).replace(
      /\s+/g,
      ' ',
    )

  test("names a difference in the harness, the notes and one run's fallback", () => {
    const [first, ...others] = comparison.runs
    const text = textOf({
      differences: [{ field: 'topK', label: 'top-k', values: ['5', '20', '20'] }],
      notes: ['Some are left out.'],
      runs: [{ ...first, summary: { ...first.summary, fallbacks: ['judge'] } }, ...others],
    })
    expect(text).toContain('top-k: 5 for weak, 20 for close')
    expect(text).toContain('Some are left out.')
    expect(text).toContain('weak: Fell back to the lexical judge')
  })

  test('gives the agreement of two judges, and their flips', () => {
    const flip = {
      id: 'a/1',
      question: 'Which pier?',
      gold: null,
      answer: 'B',
      acceptedBy: 'close',
    }
    const agreement = { count: 9, n: 10, value: 0.9, interval: [0.6, 0.98] }
    const judging = { a: 'close', b: 'strong', agreement, kappa: 0.8, flips: [flip] }
    expect(textOf({ judgeAgreement: [judging] })).toMatch(/90\.0% of 10 .*kappa 0\.800.*Which pier/)
  })
})
