import type { Manifest } from '../../contract/manifest.ts'
import type { MetricSpec, SlimRecord } from '../../contract/record.ts'
import type { Summary } from '../../contract/summary.ts'
import type { Run } from '../../results/run-folder.ts'
import { UserError } from '../../support/errors.ts'
import { causeScaleOf, totalCauses } from '../diagnosis/cause.ts'
import { recallCurve } from '../retrieval.ts'
import { estimate } from '../stats/estimate.ts'
import { findMetric, scoresBehind, stageOf } from '../stats/metric.ts'
import { scoredByAll } from '../stats/paired.ts'
import { harnessDifferences } from './harness.ts'
import { isJudged, judgeAgreement, type LabelledRecords } from './judge-agreement.ts'
import { pairsOf, rank } from './ranking.ts'
import type { Comparison, Standing } from './types.ts'

const CONTEXT_TOKENS: MetricSpec = { name: 'contextTokens', kind: 'mean' }

/** A run, with its records cut down to the questions that every run scored. */
interface Entry extends LabelledRecords {
  run: Run
}

/** Ranks runs of one benchmark by `metric`, or else by the first headline that they all have. */
export function compareRuns(runs: readonly Run[], metric?: string): Comparison {
  const entries = entriesOf(runs)
  const [{ run: first, records: questions }] = entries
  const specs = uniqueByName(runs.flatMap((run) => run.manifest.metrics))
  const spec = metric === undefined ? defaultMetric(specs, entries) : findMetric(specs, metric)

  const overall = rank(spec, specs, entries)
  if (overall.runs.every((standing) => standing.value === null)) {
    throw new UserError(`None of the runs has "${spec.name}". Choose another with --metric.`)
  }
  return {
    formatVersion: 1,
    benchmark: first.manifest.benchmark,
    metric: spec,
    scoreNames: scoresBehind(spec, specs),
    questions: questions.length,
    runs: entries.map(({ run, records }, index) => ({
      ...(overall.runs[index] as Standing),
      folder: run.folder,
      git: run.manifest.git,
      contextTokens: estimate(CONTEXT_TOKENS, [], records)?.value ?? null,
      curve: recallCurve(records),
      summary: withCauseMetric(run),
    })),
    pairs: overall.pairs,
    categories: rankCategories(spec, specs, entries),
    differences: harnessDifferences(
      runs.map((run) => run.manifest),
      stageOf(spec),
    ),
    judgeAgreement: pairsOf(entries).flatMap(([a, b]) => rejudging(a, b) ?? []),
    notes: [
      ...entries.flatMap(notesOn),
      ...overall.runs
        .filter((standing) => standing.value === null)
        .map(({ label }) => `${label} has no ${spec.name}, so it is not ranked.`),
    ],
  }
}

/** The first release costed all causes in accuracy, whatever the headline. */
function withCauseMetric({ summary, manifest, records }: Run): Summary {
  if (summary.causeMetric !== undefined) return summary
  const scale = causeScaleOf(manifest)
  return { ...summary, causeMetric: scale.score, causes: totalCauses(records, scale) }
}

function entriesOf(runs: readonly Run[]): [Entry, ...Entry[]] {
  const benchmarks = new Set(runs.map((run) => run.manifest.benchmark.name))
  if (benchmarks.size > 1) {
    throw new UserError(
      `These are runs of different benchmarks (${[...benchmarks].join(', ')}). Compare the runs of one benchmark at a time.`,
    )
  }
  const labels = labelsOf(runs)
  const shared = scoredByAll(withSameQuestions(runs.map((run) => run.records)))
  const [first, ...others] = runs.map((run, index) => ({
    run,
    label: labels[index] ?? '',
    records: shared[index] ?? [],
  }))
  if (!first || others.length === 0) {
    throw new UserError('A comparison needs two runs or more: memtrial compare <run> <run>…')
  }
  if (first.records.length === 0) {
    throw new UserError(
      'No question is scored in all of these runs. Finish them, and select the same questions in each.',
    )
  }
  return [first, ...others]
}

/** Across splits or versions of a data set, one id can stand for different questions. */
function withSameQuestions(runs: readonly (readonly SlimRecord[])[]): SlimRecord[][] {
  const questions = new Map(runs.flat().map(({ id, question }) => [id, question]))
  return runs.map((records) => records.filter(({ id, question }) => questions.get(id) === question))
}

function uniqueByName(specs: readonly MetricSpec[]): MetricSpec[] {
  return specs.filter((spec, index) => specs.findIndex(({ name }) => name === spec.name) === index)
}

/** Runs that stopped early may lack the headline; then another metric is all that they share. */
function defaultMetric(specs: readonly MetricSpec[], entries: readonly Entry[]): MetricSpec {
  const headlines = entries.flatMap(({ run }) =>
    specs.filter((spec) => spec.name === run.summary.headline),
  )
  const holders = (spec: MetricSpec): number =>
    entries.filter(({ records }) => estimate(spec, specs, records)).length
  const candidates = [...headlines, ...specs]
  const spec =
    headlines.find((candidate) => holders(candidate) === entries.length) ??
    candidates.find((candidate) => holders(candidate) >= 2) ??
    candidates.find((candidate) => holders(candidate) === 1)
  if (!spec) throw new UserError('These runs have no scores to compare. Run them to the end.')
  return spec
}

function rankCategories(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  entries: readonly [Entry, ...Entry[]],
): Comparison['categories'] {
  const rankings = entries[0].run.manifest.categories.flatMap((category) => {
    const members = entries.map(({ label, records }) => ({
      label,
      records: records.filter((record) => record.category === category),
    }))
    const { runs, pairs } = rank(spec, specs, members)
    if (runs.every((standing) => standing.value === null)) return []
    return [[category, { runs, pairs: pairs.map(({ gainedIds, lostIds, ...pair }) => pair) }]]
  })
  return Object.fromEntries(rankings)
}

/** The agreement of two runs, if they are two judgings of the same answers. */
function rejudging(a: Entry, b: Entry): Comparison['judgeAgreement'][number] | undefined {
  const result = judgeAgreement(a, b)
  const judged = a.records.filter(isJudged).length
  return judged > 0 && result.agreement.n === judged ? result : undefined
}

function notesOn({ label, run, records }: Entry): string[] {
  const { complete, counts } = run.summary
  const leftOut = counts.scored - records.length
  return [
    !complete && `${label} is incomplete: ${counts.scored} of ${counts.planned} cases are scored.`,
    leftOut > 0 &&
      `${leftOut} of the ${counts.scored} scored questions of ${label} are left out, because not every run scored them.`,
  ].filter((note) => note !== false)
}

/** A name for each run: the first of its adapter, its name and its folder that no other shares. */
export function labelsOf(runs: readonly { folder: string; manifest: Manifest }[]): string[] {
  const choices = runs.map(({ folder, manifest }) => [manifest.adapter.label, manifest.run, folder])
  return choices.map((own, index) => {
    const isFree = (name: string): boolean =>
      choices.every((names, other) => other === index || !names.includes(name))
    return own.find(isFree) ?? `${own[1]} (${index + 1})`
  })
}
