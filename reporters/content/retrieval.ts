import type { Breakdown, CurvePoint, Retrieval, Summary } from '../../src/contract/summary.ts'
import { formatCount } from '../../src/support/terminal-text.ts'
import { formatPoints, formatValue, NO_VALUE, type Table } from '../text/plain.ts'

const BUDGETS = [100, 250, 500, 1000, 2500, 5000, 10_000]
const NO_TABLE: Table = { head: [], rows: [] }

export const CURVE_TITLE = 'Recall against context tokens'
export const CURVE_KEY =
  'The textRecall that each context budget would give. It compares facts, turns and chunks fairly.'
export const BREAKDOWN_KEY =
  "By speaker and age, n counts pieces of evidence; by their number, it counts questions. Age is the evidence's place in the history."

export interface LabelledCurve {
  label: string
  curve: CurvePoint[]
}

/** A curve ends where a larger budget would cut nothing more, or at the run's own budget. */
export function curveTable(title: string, curves: LabelledCurve[]): Table {
  const drawn = curves.filter(({ curve }) => curve.length > 0)
  const at = (curve: CurvePoint[], budget: number): CurvePoint | undefined =>
    curve.find(({ tokens }) => tokens === budget)
  const budgets = BUDGETS.filter((budget) => drawn.some(({ curve }) => at(curve, budget)))
  if (budgets.length === 0) return NO_TABLE
  return {
    head: [title, ...budgets.map(formatCount), 'All hits'],
    rows: drawn.map(({ label, curve }) => [
      label,
      ...budgets.map((budget) => formatValue(at(curve, budget)?.recall ?? null)),
      formatValue(curve.at(-1)?.recall ?? null),
    ]),
  }
}

export function breakdownTable({ retrieval }: Summary): Table {
  if (!retrieval) return NO_TABLE
  const kinds: [string, Breakdown[]][] = [
    ['Speaker', retrieval.bySpeaker],
    ['Age', retrieval.byAge],
    ['Pieces needed', retrieval.byCount],
  ]
  return {
    head: ['Evidence by', 'Group', 'n', 'Recall'],
    textColumns: 2,
    rows: kinds.flatMap(([kind, groups]) =>
      groups.map(({ name, n, recall }) => [kind, name, formatCount(n), formatValue(recall)]),
    ),
  }
}

/** Gaps that are too wide for anything but a defect. */
export function describeGaps({ retrieval }: Summary): string[] {
  const describe = (groups: Breakdown[], subject: (name: string) => string, advice: string) => {
    const best = formatValue(Math.max(...groups.map(({ recall }) => recall)))
    const gaps = groups
      .filter(({ isGap }) => isGap)
      .map(({ name, recall }) => `${formatValue(recall)} for ${subject(name)}`)
    return gaps.length > 0
      ? [`Recall is ${gaps.join(' and ')}, against ${best} at best. ${advice}`]
      : []
  }
  return [
    ...describe(
      retrieval?.bySpeaker ?? [],
      (role) => `the ${role}'s turns`,
      'Check that every speaker is stored.',
    ),
    ...describe(
      retrieval?.byAge ?? [],
      (quarter) => `the ${quarter} of the history`,
      'Check for a size limit, a bias by date, or ingestion that had not ended.',
    ),
  ]
}

export function depthTable({ retrieval, topK }: Summary): Table {
  if (!retrieval?.depths) return NO_TABLE
  return {
    head: ['Hits searched', 'Recall', 'Gain'],
    rows: [
      [`${topK} (this run)`, formatValue(retrieval.recall), NO_VALUE],
      ...retrieval.depths.map(({ depth, recall }) => [
        formatCount(depth),
        formatValue(recall),
        formatPoints(recall - retrieval.recall),
      ]),
    ],
  }
}

/** What the deeper searches found. */
export function describeProbe({ retrieval, topK, contextBudget }: Summary): string[] {
  const deepest = retrieval?.depths?.at(-1)
  if (!retrieval || !deepest) return []
  const { depth, recall } = deepest
  const larger = `A top-k of ${depth}${contextBudget ? ' with no context budget' : ''}`
  return [
    `${larger} would raise recall from ${formatValue(retrieval.recall)} to ${formatValue(recall)}. ` +
      `A better ranker of those ${depth} hits could win up to the same ${gainOf(retrieval, recall)} ` +
      `within the top ${topK}. The other ${formatPoints(1 - recall)} lie deeper or were never stored.`,
  ]
}

function gainOf(retrieval: Retrieval, recall: number): string {
  return formatPoints(recall - retrieval.recall)
}

export function probeAdvice({ retrieval }: Summary): string[] {
  if (!retrieval || retrieval.depths || retrieval.recall === 1) return []
  return ['To see what a larger top-k or a better ranker could win, set MEMTRIAL_PROBE_DEPTH=100.']
}

export function describeEstimates({ metrics }: Summary): string[] {
  const { evidenceRecall, textRecall } = metrics
  if (!textRecall?.n || evidenceRecall?.n) return []
  return ["The hits cite no turns, so recall and ranks are estimated from the hits' text."]
}
