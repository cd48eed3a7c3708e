import type { Fallback, Reuse } from './manifest.ts'
import type { CAUSES, ModelUsage, Stage } from './record.ts'
import type { BackendSpend } from './spend.ts'

export type Interval = [low: number, high: number]

export interface Measurement {
  /** `null` when no scored case has the metric. */
  value: number | null
  n: number
  /** 95%, clustered by scenario. */
  interval: Interval | null
  /** Fewer than five scenarios: the interval speaks of these histories only. */
  fewScenarios?: boolean
  /** For a macro mean, how many categories it averages. */
  categories?: number
}

export interface Counts {
  planned: number
  scored: number
  errors: number
  /** Cases that the run did not get to. */
  pending: number
}

export interface CauseTotal {
  count: number
  /** How many of them are estimates. */
  estimated: number
  /** What they cost of the summary's `causeMetric`, as a fraction. */
  cost: number
}

export interface Group {
  counts: Counts
  metrics: Record<string, Measurement>
  causes: Partial<Record<(typeof CAUSES)[number], CauseTotal>>
}

export interface Latency {
  n: number
  p50Ms: number
  p95Ms: number
  p99Ms: number
  maxMs: number
}

export interface Searches {
  n: number
  /** How many found nothing, returned more than top-k, or returned all that the store has. */
  empty: number
  cut: number
  wholeStore: number
  /** Sums of the records' fields of these names. */
  hitsCut: number
  leaks: number
  citationsCut: number
}

export interface CurvePoint {
  tokens: number
  recall: number
}

export interface Breakdown {
  name: string
  n: number
  recall: number
  /** So far behind the best group that it points to a defect. */
  isGap?: boolean
}

/** Recall here is by a hit's ids, or by its text where those cannot tell. */
export interface Retrieval {
  recall: number
  /** `textRecall` under each of some context budgets. */
  curve: CurvePoint[]
  bySpeaker: Breakdown[]
  byAge: Breakdown[]
  /** By how many pieces of evidence a question needs. */
  byCount: Breakdown[]
  /** With a probe depth: the recall of deeper searches. */
  depths?: { depth: number; recall: number }[]
}

/** How the repeats of a run differ. */
export interface Repeats {
  /** The repeats' own folders, which lie beside this run's. */
  runs: string[]
  /** `spread` is the standard deviation of the values. */
  metrics: Record<string, { values: number[]; mean: number; spread: number }>
  /** The cases whose verdict differs, or their headline score where nothing is judged. */
  flipped: string[]
}

export interface ThresholdCheck {
  metric: string
  /** A category or tag; `null` for the whole run. */
  group: string | null
  operator: '>=' | '<='
  threshold: number
  value: number
  passed: boolean
  /** The threshold lies inside the interval, so the verdict may flip by chance. */
  withinNoise: boolean
}

/** What `memtrial baseline` needs in order to replace a baseline. */
export interface Renewal {
  /** Left out if this run lacks some of the baseline's questions or scores. */
  runFolder?: string
  file?: string
}

export interface BaselineCheck {
  baseline: string
  metric: string
  /** In the metric's own unit. */
  margin: number
  /** The share of the baseline's value that the margin was given as. */
  marginShare?: number
  verdict: 'pass' | 'fail' | 'inconclusive'
  blocked: boolean
  n: number
  baselineValue: number
  value: number
  /** This run minus the baseline. */
  difference: number
  interval: Interval | null
  minimumDetectable: number | null
  /** With repeats: the drop that chance alone exceeds in one run of a hundred. */
  noise?: number
  /** Ids of the cases that got better, and worse. */
  gained: string[]
  lost: string[]
  /** The run is so much better that the baseline would let a real drop pass. */
  outgrown?: Renewal
  /** The metric rests on cited turns, which the baseline counted by an earlier rule. */
  olderRecallRule?: { file?: string }
  /** How many of the baseline's cases rest on selectively replaced replies. */
  replacedCases?: number
}

export interface GateResult {
  /** `skipped`: the run is incomplete or a shard. `refused`: the gate cannot be applied. */
  status: 'none' | 'passed' | 'failed' | 'skipped' | 'refused'
  thresholds: ThresholdCheck[]
  /** With several metrics, the first that blocks, or else the first. */
  baseline: BaselineCheck | null
  /** The checks of the other metrics. */
  otherBaselines?: BaselineCheck[]
  /** Mean context tokens, where they differ much from the baseline's. */
  contextChange?: { before: number; after: number }
  /** Why it was skipped or refused, and the cure. */
  reason?: string
  /** How many of the split's questions the verdict speaks of. */
  coverage?: { scored: number; total: number }
  /** Hits from another scenario's store. Any fails the gate. */
  leaks?: { hits: number; cases: number }
  reused?: Reuse
  /** Something outside this run made the command fail. */
  commandFailed?: boolean
}

/** The content of summary.json. */
export interface Summary extends Group {
  formatVersion: 1
  run: string
  benchmark: string
  split: string
  /** The adapter's label. */
  adapter: string
  answerer: string
  judge: string
  judgeModel: string | null
  topK: number
  contextBudget?: number
  /** The published harness that the run follows, and each way in which it differs. */
  profile?: { name: string; departures: string[] }
  headline: string
  /** The score that causes are costed in (`accuracy`), or `recall` where nothing was judged. */
  causeMetric?: string
  complete: boolean
  /** For an incomplete run: what happened, and what to do next. */
  problems: string[]
  fallbacks: Fallback[]
  notes: string[]
  categories: Record<string, Group>
  tags: Record<string, Group>
  /** The most frequent error messages. */
  errors: { stage: string; message: string; count: number }[]
  /** Per scenario for `ingest`, per case for the others. Cached replies are left out. */
  latency: Partial<Record<Stage, Latency>>
  /** Absent from the summaries of release 0.1.0. */
  searches?: Searches
  repeats?: Repeats
  /** Where questions name their evidence. */
  retrieval?: Retrieval
  ingested: { scenarios: number; sessions: number; turns: number; memories: number | null }
  tokens: Partial<Record<'answer' | 'judge' | 'backend' | 'probes', ModelUsage>>
  /** Left out if the gateway saw no call. */
  backend?: BackendSpend
  cost: {
    usd: number | null
    savedUsd: number | null
    /** Something that costs money is not in these sums: calls without usage or price, or `unseen`. */
    partial: boolean
    /** The backend bills where the gateway cannot see it. */
    unseen?: boolean
  }
  /** With repeated judging: the accuracy by each vote, and the share of split verdicts. */
  votes: { accuracies: number[]; disagreement: number } | null
  /** Cases that rest on selectively replaced replies. Left out when there are none. */
  replacedCases?: number
  gate: GateResult
}
