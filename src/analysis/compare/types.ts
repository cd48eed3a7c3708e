import type { Fingerprint, Manifest } from '../../contract/manifest.ts'
import type { MetricSpec } from '../../contract/record.ts'
import type { CurvePoint, Interval, Measurement, Summary } from '../../contract/summary.ts'
import type { Agreement } from '../stats/agreement.ts'

/** One run's result on the questions that every run scored. */
export interface Standing extends Measurement {
  /** Unique within the comparison: the adapter's label, or the run's name where labels repeat. */
  label: string
  /** One more than the number of runs that are significantly better. `null` without a value. */
  rank: number | null
}

export interface ComparedRun extends Standing {
  folder: string
  git: Manifest['git']
  /** The mean on the shared questions. */
  contextTokens: number | null
  /** Recall against context tokens, on the shared questions. */
  curve: CurvePoint[]
  /** The whole run's own: latency, cost, causes, answerer, judge, fallbacks and so on. */
  summary: Summary
}

export interface Pair {
  /** Labels. `a` was given before `b`. */
  a: string
  b: string
  n: number
  /** b minus a. */
  difference: number
  /** 95%, for this pair alone. This and the next three are `null` for a single question. */
  interval: Interval | null
  minimumDetectable: number | null
  p: number | null
  /** Holm-adjusted over the pairs of the same table. */
  adjustedP: number | null
  /** Only for right-or-wrong scores with one question per scenario. */
  mcnemarP: number | null
  /** The label of the significantly better run; `null` is a tie. */
  better: string | null
  /** How many questions b does better on than a, and worse. */
  gained: number
  lost: number
}

export interface CategoryChange
  extends Pick<Pair, 'n' | 'difference' | 'interval' | 'gained' | 'lost'> {
  name: string
  before: number | null
  after: number | null
}

export interface HarnessDifference {
  field: keyof Fingerprint
  /** The field's name for people, such as `judge model`. */
  label: string
  /** One per run, in order. */
  values: string[]
}

/** Two judgings of the same answers. */
export interface JudgeAgreement extends Agreement {
  a: string
  b: string
  flips: {
    id: string
    question: string
    gold: string | null
    answer: string | null
    /** The label of the run whose judge accepted the answer. */
    acceptedBy: string
  }[]
}

/** What `memtrial compare --json` prints. Runs are always listed in the order given. */
export interface Comparison {
  formatVersion: 1
  benchmark: Manifest['benchmark']
  metric: MetricSpec
  /** The records' scores that the metric is made from. */
  scoreNames: string[]
  /** How many questions every run scored. All values and pairs are measured on these. */
  questions: number
  runs: ComparedRun[]
  pairs: (Pair & { gainedIds: string[]; lostIds: string[] })[]
  /** In report order. */
  categories: Record<string, { runs: Standing[]; pairs: Pair[] }>
  /** Parts of the harness that shape the metric and differ. Empty in a fair comparison. */
  differences: HarnessDifference[]
  /** For each pair of runs that are two judgings of the same answers. */
  judgeAgreement: JudgeAgreement[]
  /** Sentences that every rendering shows, such as how many questions were left out. */
  notes: string[]
}
