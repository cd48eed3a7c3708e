import type { CategoryChange, Comparison } from '../../src/analysis/compare/types.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { labelOf } from '../content/metrics.ts'
import { changeBrowser } from '../html/browsers.ts'
import { describeOmissions, noOmissions, PART_BYTES } from '../html/budget.ts'
import { createCaseWriter } from '../html/cases.ts'
import { changeChart } from '../html/change-chart.ts'
import type { PagePair } from '../html/data.ts'
import { card, dataBlock, hint } from '../html/document.ts'
import { type Html, html, trusted } from '../text/html.ts'

type RunPair = Comparison['pairs'][number]

export type RecordReader = (folder: string) => Iterable<CaseRecord>

/** The pair's part of an address: the runs' positions, from 1. */
function pairKey({ runs }: Comparison, pair: RunPair): string {
  return positionsOf(runs, pair)
    .map((position) => position + 1)
    .join('-')
}

function positionsOf(runs: Comparison['runs'], { a, b }: RunPair): number[] {
  return [a, b].map((label) => runs.findIndex((run) => run.label === label))
}

/** For each pair of runs: how its categories changed, and both sides of its changed questions. */
export function changeSection(comparison: Comparison, read: RecordReader): Html | null {
  const { pairs, runs, metric, scoreNames, categories } = comparison
  if (pairs.length === 0) return null
  const pagePairs = pairs.map(
    (pair): PagePair => ({
      key: pairKey(comparison, pair),
      runs: positionsOf(runs, pair),
      sides: [pair.a, pair.b],
      scoreNames,
      worse: pair.lostIds,
      better: pair.gainedIds,
    }),
  )
  const charts = pairs.map((pair, at) => {
    const key = pairKey(comparison, pair)
    const chart = changeChart(categoryChanges(comparison, pair), metric, { pair: key })
    return html`<div data-pair="${key}" ${at > 0 && 'hidden'}>
      ${card(`${labelOf(metric)} by category`, chart)}
    </div>`
  })

  const omissions = noOmissions()
  const runData = runs.flatMap(({ folder }, position) => {
    const own = pagePairs.filter((pair) => pair.runs.includes(position))
    const ids = new Set(own.flatMap(({ worse, better }) => [...worse, ...better]))
    const write = createCaseWriter({ cases: ids.size, bytes: PART_BYTES / runs.length, omissions })
    const records = ids.size > 0 ? read(folder) : []
    return [
      ...dataBlock(`run-data-${position}`, records, (record) =>
        ids.has(record.id) ? write(record) : undefined,
      ),
    ]
  })
  const data = [...dataBlock('pair-data', pagePairs, inertJson), ...runData].join('')
  const absence = describeOmissions(omissions)
  return html`<div id="changes">
    <div class="heading" id="pair-choice">
      <h2>What changed</h2>
      <select id="pair" aria-label="Pair of runs">${pagePairs.map(({ key, sides: [a, b] }) => html`<option value="${key}">from ${a} to ${b}</option>`)}</select>
    </div>
    ${charts}${changeBrowser(Object.keys(categories))}${absence && hint(absence)}
    ${trusted(data)}
  </div>`
}

function categoryChanges({ categories }: Comparison, { a, b }: RunPair): CategoryChange[] {
  return Object.entries(categories).flatMap(([name, { runs, pairs }]) => {
    const pair = pairs.find((other) => other.a === a && other.b === b)
    const [before = null, after = null] = [a, b].map(
      (label) => runs.find((run) => run.label === label)?.value,
    )
    return pair ? { ...pair, name, before, after } : []
  })
}
