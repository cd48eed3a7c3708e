// What a run's ranked evidence says beyond its scores.

import type { RankedPiece, SlimRecord } from '../contract/record.ts'
import type { Breakdown, CurvePoint, Retrieval } from '../contract/summary.ts'
import { groupBy } from '../support/collections.ts'

const CURVE_STEPS = [1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5]
const DEPTH_STEPS = [1, 2, 5]
const QUARTERS = ['newest quarter', 'second quarter', 'third quarter', 'oldest quarter']
const TURN_COUNTS = ['1', '2', '3 or more']

// Benchmarks have milder gaps of their own, so only a wide one on enough evidence points to a defect.
const MAX_GAP_RATIO = 0.25
const MIN_GAP = 0.2
const MIN_GAP_PIECES = 20

/** The evidence of each question. */
type Evidence = RankedPiece[][]

function evidenceIn(records: readonly SlimRecord[]): Evidence {
  return records.flatMap(({ status, pieces }) =>
    status === 'scored' && pieces?.length ? [pieces] : [],
  )
}

function recallOf(evidence: Evidence, isFound: (piece: RankedPiece) => boolean): number {
  const shares = evidence.map((pieces) => pieces.filter(isFound).length / pieces.length)
  return shares.reduce((sum, share) => sum + share, 0) / shares.length
}

/** Each step times each power of ten, below `end`. */
function roundNumbers(steps: number[], start: number, end: number): number[] {
  const numbers: number[] = []
  for (let power = start; power < end; power *= 10) {
    numbers.push(...steps.map((step) => Math.round(step * power)))
  }
  return numbers.filter((number) => number < end)
}

/** The `textRecall` that each context budget would give, up to the run's longest context. */
export function recallCurve(records: readonly SlimRecord[]): CurvePoint[] {
  const evidence = evidenceIn(records)
  if (evidence.length === 0) return []
  const longest = records.reduce((most, { scores }) => Math.max(most, scores.contextTokens ?? 0), 1)
  return [...roundNumbers(CURVE_STEPS, 10, longest), longest].map((budget) => ({
    tokens: budget,
    recall: recallOf(evidence, ({ tokens = Infinity }) => tokens <= budget),
  }))
}

export function analyzeRetrieval(records: SlimRecord[], topK: number): Retrieval | undefined {
  const evidence = evidenceIn(records)
  if (evidence.length === 0) return undefined
  const pieces = evidence.flat()
  const singly = (key: (piece: RankedPiece) => string | undefined): Map<unknown, Evidence> =>
    groupBy(
      pieces.map((piece) => [piece]),
      ([piece]) => key(piece as RankedPiece),
    )
  const byAge = singly(({ age }) => QUARTERS[Math.floor(4 * age)])
  const byCount = groupBy(evidence, ({ length }) => TURN_COUNTS[Math.min(length, 3) - 1])
  return {
    recall: recallOf(evidence, ({ rank }) => rank !== undefined),
    curve: recallCurve(records),
    bySpeaker: withGaps(
      breakdown(
        ['user', 'assistant', 'system'],
        singly(({ role }) => role),
      ),
    ),
    byAge: withGaps(breakdown(QUARTERS, byAge)),
    byCount: breakdown(TURN_COUNTS, byCount),
    depths: depthsOf(records, evidence, topK),
  }
}

function breakdown(names: string[], groups: Map<unknown, Evidence>): Breakdown[] {
  return names.flatMap((name) => {
    const members = groups.get(name)
    if (!members) return []
    return { name, n: members.length, recall: recallOf(members, ({ rank }) => rank !== undefined) }
  })
}

function withGaps(groups: Breakdown[]): Breakdown[] {
  const sizeable = groups.filter(({ n }) => n >= MIN_GAP_PIECES)
  const best = Math.max(...sizeable.map(({ recall }) => recall))
  const isFarBehind = ({ recall }: Breakdown): boolean =>
    recall < MAX_GAP_RATIO * best && best - recall >= MIN_GAP
  return groups.map((group) =>
    sizeable.includes(group) && isFarBehind(group) ? { ...group, isGap: true } : group,
  )
}

/** Recall with the evidence that the deeper searches found, down to each of some depths. */
function depthsOf(records: SlimRecord[], evidence: Evidence, topK: number): Retrieval['depths'] {
  const deepest = records.reduce((most, { probeDepth = 0 }) => Math.max(most, probeDepth), 0)
  if (deepest === 0) return undefined
  const between = roundNumbers(DEPTH_STEPS, 1, deepest).filter((depth) => depth > topK)
  return [...between, deepest].map((depth) => ({
    depth,
    recall: recallOf(evidence, ({ rank, probeRank = Infinity }) => !!rank || probeRank <= depth),
  }))
}
