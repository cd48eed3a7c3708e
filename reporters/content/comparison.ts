import { join } from 'node:path'
import type {
  ComparedRun,
  Comparison,
  JudgeAgreement,
  Pair,
  Standing,
} from '../../src/analysis/compare/types.ts'
import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import type { Table } from '../text/plain.ts'
import {
  counted,
  formatChange,
  formatChangeInterval,
  formatDuration,
  formatInterval,
  formatPoints,
  formatValue,
  NO_VALUE,
} from '../text/plain.ts'
import { commitCell, DIRTY_KEY, describeCommit } from './changes.ts'
import { linkTo } from './links.ts'
import { INTERVAL_HEAD, intervalCell, intervalFootnotes, labelOf } from './metrics.ts'
import { describeFallbacks, setupOf } from './run.ts'
import { backendTable, comparableCost, costCell, ingestRateCell } from './usage.ts'

const LAST = Number.MAX_SAFE_INTEGER

const RANK_KEY = 'Runs share a rank (=) where the data cannot separate them.'
export const PAIR_KEY =
  'The difference is B minus A on the same questions. p is Holm-adjusted, and "Detectable" is ' +
  'the smallest change that these questions would show four times in five.'

export function comparisonTitle({ benchmark, metric, questions }: Comparison): string {
  const direction = metric.lowerIsBetter ? ' (lower is better)' : ''
  return `${benchmark.title}: ${labelOf(metric)}${direction} on ${counted(questions, 'question')}`
}

/** Best first. */
export function rankedRuns({ runs, metric }: Comparison): ComparedRun[] {
  const merit = ({ value }: ComparedRun): number => (value ?? 0) * (metric.lowerIsBetter ? -1 : 1)
  return runs.toSorted((a, b) => (a.rank ?? LAST) - (b.rank ?? LAST) || merit(b) - merit(a))
}

export function rankCell({ rank }: Standing, runs: Standing[]): string {
  if (rank === null) return NO_VALUE
  return runs.filter((run) => run.rank === rank).length > 1 ? `${rank}=` : String(rank)
}

export function leaderboardTable(comparison: Comparison): Table {
  const { metric, runs } = comparison
  const hasCommits = commitsOf(runs).length > 1
  return {
    head: [
      'Rank',
      'Run',
      ...(hasCommits ? ['Commit'] : []),
      metric.name,
      INTERVAL_HEAD,
      'Context tokens',
      'Search p50',
      'p95',
      'Cost',
    ],
    textColumns: hasCommits ? 3 : 2,
    rows: rankedRuns(comparison).map((run) => [
      rankCell(run, runs),
      run.label,
      ...(hasCommits ? [commitCell(run.git)] : []),
      formatValue(run.value, metric),
      intervalCell(run, metric),
      run.contextTokens === null ? NO_VALUE : formatCount(run.contextTokens),
      formatDuration(run.summary.latency.search?.p50Ms ?? null),
      formatDuration(run.summary.latency.search?.p95Ms ?? null),
      costCell(comparableCost(run.summary)),
    ]),
  }
}

/** The leaderboard for a page in `folder`, where each run leads to that file of its own. */
export function linkedLeaderboard(comparison: Comparison, file: string, folder: string): Table {
  const hrefs = rankedRuns(comparison).map((run) => linkTo(join(run.folder, file), folder))
  return { ...leaderboardTable(comparison), links: { column: 1, hrefs } }
}

function commitsOf(runs: ComparedRun[]): string[] {
  return [...new Set(runs.map(({ git }) => commitCell(git)))]
}

export function leaderboardKeys({ runs }: Comparison): string[] {
  const isTied = runs.some((run) => rankCell(run, runs).endsWith('='))
  const isDirty = commitsOf(runs).length > 1 && runs.some(({ git }) => git?.dirty)
  const unseen = runs.filter(({ summary }) => summary.cost.unseen).map(({ label }) => label)
  return [
    ...(isTied ? [RANK_KEY] : []),
    ...(isDirty ? [DIRTY_KEY] : []),
    ...intervalFootnotes(runs),
    ...(unseen.length > 0
      ? [`The cost leaves out the backend's own bill for ${unseen.join(', ')}.`]
      : []),
  ]
}

/** What each backend spent on its own models. It is part of the leaderboard's cost. */
export function spendTable(comparison: Comparison): Table {
  const tables = rankedRuns(comparison).map((run) => ({ run, ...backendTable(run.summary) }))
  return {
    head: ['Run', ...(tables[0]?.head ?? [])],
    textColumns: 3,
    rows: tables.flatMap(({ run, rows }) => rows.map((row) => [run.label, ...row])),
  }
}

export function spendKeys(comparison: Comparison): string[] {
  const rates = rankedRuns(comparison)
    .map(({ label, summary }) => [label, ingestRateCell(summary)])
    .filter(([, rate]) => rate !== NO_VALUE)
  if (rates.length === 0) return []
  const list = rates.map((pair) => pair.join(' ')).join(', ')
  return [`Ingestion per million tokens of history, without the cache: ${list}.`]
}

export function categoryTable(comparison: Comparison): Table {
  const labels = rankedRuns(comparison).map(({ label }) => label)
  const [pair, another] = comparison.pairs
  const changeHead = pair && !another ? ['B minus A'] : []
  return {
    head: ['Category', 'n', ...labels, ...changeHead],
    rows: Object.entries(comparison.categories).map(([category, { runs, pairs }]) => [
      category,
      formatCount(Math.max(...runs.map(({ n }) => n))),
      ...labels.map((label) =>
        formatValue(runs.find((run) => run.label === label)?.value ?? null, comparison.metric),
      ),
      ...changeHead.map(() =>
        pairs[0] ? formatChange(pairs[0].difference, comparison.metric) : NO_VALUE,
      ),
    ]),
  }
}

function pCell({ adjustedP }: Pair): string {
  if (adjustedP === null) return NO_VALUE
  return adjustedP < 0.001 ? '<0.001' : adjustedP.toFixed(3)
}

function pairVerdict({ a, better }: Pair): string {
  if (better === null) return 'tie'
  return better === a ? 'A' : 'B'
}

export function pairTable({ pairs, metric }: Comparison): Table {
  return {
    head: ['A', 'B', 'Better', 'Difference', INTERVAL_HEAD, 'p', 'Gained', 'Lost', 'Detectable'],
    textColumns: 3,
    rows: pairs.map((pair) => [
      pair.a,
      pair.b,
      pairVerdict(pair),
      formatChange(pair.difference, metric),
      formatChangeInterval(pair.interval, metric),
      pCell(pair),
      formatCount(pair.gained),
      formatCount(pair.lost),
      pair.minimumDetectable === null ? NO_VALUE : formatPoints(pair.minimumDetectable, metric),
    ]),
  }
}

/** The parts of the setup that every run has. */
export function sharedSetup({ runs }: Comparison): string[] {
  const [first = [], ...others] = runs.map(({ summary }) => setupOf(summary))
  const shared = first.filter((fact) => others.every((setup) => setup.includes(fact)))
  const git = commitsOf(runs).length === 1 && runs[0]?.git
  return git ? [...shared, describeCommit(git)] : shared
}

export function describeDifferences({ differences, runs }: Comparison): string[] {
  return differences.map(({ label, values }) => {
    const each = values.map((value, at) => `${value} for ${runs[at]?.label}`)
    return `The harness differs in its ${label}: ${each.join(', ')}.`
  })
}

/** The comparison's own notes, then the runs', each said once. */
export function comparisonNotes({ notes, runs }: Comparison): string[] {
  const holders = new Map<string, string[]>()
  for (const { label, summary } of runs) {
    for (const note of [...describeFallbacks(summary), ...summary.notes]) {
      holders.set(note, [...(holders.get(note) ?? []), label])
    }
  }
  const ofRuns = [...holders].map(([note, labels]) => {
    const subject = labels.join(', ')
    const isClear = labels.length === runs.length || note.startsWith(`${subject} `)
    return isClear ? note : `${subject}: ${note}`
  })
  return [...notes, ...ofRuns]
}

const MAX_TEXT_LENGTH = 300

export function describeAgreement(judging: JudgeAgreement, flipsShown: number): string {
  const { a, b, agreement, kappa, flips } = judging
  const rest = flips.length > flipsShown ? ` These are the first ${flipsShown}; JSON has all.` : ''
  return (
    `The judges of ${a} and ${b} agree on ${formatValue(agreement.value)} of ` +
    `${counted(agreement.n, 'answer')} (95% interval ${formatInterval(agreement.interval)}), ` +
    `kappa ${kappa?.toFixed(3) ?? 'undefined'}, with ${counted(flips.length, 'flip')}.${rest}`
  )
}

export function flipTable({ flips }: JudgeAgreement, flipsShown: number): Table {
  const head = ['Case', 'Accepted by', 'Question', 'Gold', 'Answer']
  const rows = flips
    .slice(0, flipsShown)
    .map(({ id, acceptedBy, question, gold, answer }) =>
      [id, acceptedBy, question, gold, answer].map((text) =>
        shorten(text ?? NO_VALUE, MAX_TEXT_LENGTH),
      ),
    )
  return { head, rows, textColumns: head.length }
}
