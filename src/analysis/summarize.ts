import { isInGroup } from '../benchmark/cases.ts'
import type { Manifest } from '../contract/manifest.ts'
import { FORMAT_VERSION, type SlimRecord, type StoreRecord } from '../contract/record.ts'
import { addKnown, type SpendEntry } from '../contract/spend.ts'
import type { Counts, Group, Latency, Summary } from '../contract/summary.ts'
import { countReplaced } from '../results/usage.ts'
import { groupBy } from '../support/collections.ts'
import { withoutIds } from '../support/errors.ts'
import { causeScaleOf, totalCauses } from './diagnosis/cause.ts'
import { departuresOf, judgeNotes, protocolNotes } from './harness-notes.ts'
import { summarizeRepeats } from './repeats.ts'
import { analyzeRetrieval } from './retrieval.ts'
import { agentNotes, countSearches, searchNotes } from './searches.ts'
import { summarizeSpend } from './spend.ts'
import { measure } from './stats/measure.ts'

const MAX_LISTED_ERRORS = 5

export type Figures = Omit<Summary, 'complete' | 'problems' | 'gate'>

/** All that follows from a run's records alone. */
export function summarize(
  manifest: Manifest,
  records: SlimRecord[],
  stores: StoreRecord[],
  spend: SpendEntry[] = [],
): Figures {
  const { fingerprint, metrics: specs } = manifest
  const causeScale = causeScaleOf(manifest)
  const groupOf = (members: SlimRecord[]): Group => ({
    counts: countsOf(members),
    metrics: Object.fromEntries(specs.map((spec) => [spec.name, measure(spec, specs, members)])),
    causes: totalCauses(members, causeScale),
  })
  const groupsOf = (names: string[]): Record<string, Group> => {
    const groups = names.map((name) => ({
      name,
      members: records.filter((record) => isInGroup(record, name)),
    }))
    const present = groups.filter(({ members }) => members.length > 0)
    return Object.fromEntries(present.map(({ name, members }) => [name, groupOf(members)]))
  }
  // A scenario that was ingested again counts once.
  const filled = [
    ...new Map(stores.map((store) => [`${store.scenario}/${store.speaker}`, store])).values(),
  ]
  const departures = departuresOf(manifest, records)
  const searches = countSearches(records)
  return {
    formatVersion: FORMAT_VERSION,
    run: manifest.run,
    benchmark: manifest.benchmark.name,
    split: manifest.split,
    adapter: manifest.adapter.label,
    answerer: fingerprint.answerer,
    judge: fingerprint.judge,
    judgeModel: fingerprint.judgeModel,
    topK: fingerprint.topK,
    contextBudget: fingerprint.contextBudget,
    profile: manifest.profile && { name: manifest.profile.name, departures },
    headline: headlineOf(manifest, records),
    causeMetric: causeScale.score,
    fallbacks: manifest.fallbacks,
    notes: [
      ...manifest.notes,
      ...protocolNotes(manifest, departures),
      ...agentNotes(records, manifest),
      ...searchNotes(searches, manifest),
      ...flagNotes(records),
      ...judgeNotes(manifest, records),
    ],
    ...groupOf(records),
    categories: groupsOf(manifest.categories),
    tags: groupsOf(manifest.tags),
    errors: commonErrors(records),
    latency: {
      ingest: latencyOf(filled.map((store) => (store.replayed ? undefined : store.ingestMs))),
      search: latencyOf(records.map((record) => record.timings.searchMs)),
      answer: latencyOf(records.map((record) => record.timings.answerMs)),
      judge: latencyOf(records.map((record) => record.timings.judgeMs)),
    },
    searches,
    repeats: summarizeRepeats(manifest, records),
    retrieval: analyzeRetrieval(records, fingerprint.topK),
    ingested: {
      scenarios: new Set(filled.map(({ scenario }) => scenario)).size,
      sessions: sum(filled.map((store) => store.sessions)),
      turns: sum(filled.map((store) => store.turns)),
      memories: filled.map((store) => store.sizeAfter).reduce(addKnown, null),
    },
    ...summarizeSpend(manifest, records, stores, spend),
    votes: votesOf(records),
    replacedCases: countReplaced(records) || undefined,
  }
}

/** An adapter turns out to give no ids only as it runs, and then has the estimate alone. */
function headlineOf({ headline }: Manifest, records: SlimRecord[]): string {
  const has = (name: string): boolean => records.some(({ scores }) => name in scores)
  return headline === 'evidenceRecall' && !has(headline) && has('textRecall')
    ? 'textRecall'
    : headline
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

function countsOf(records: SlimRecord[]): Counts {
  const scored = records.filter((record) => record.status === 'scored').length
  const pending = records.filter((record) => record.error?.stage === 'pending').length
  return { planned: records.length, scored, errors: records.length - scored - pending, pending }
}

function commonErrors(records: SlimRecord[]): Summary['errors'] {
  const errors = records.flatMap(({ error }) => (error && error.stage !== 'pending' ? [error] : []))
  return [...groupBy(errors, ({ message }) => withoutIds(message)).values()]
    .map((same) => ({
      stage: same[0]?.stage ?? '',
      message: same[0]?.message ?? '',
      count: same.length,
    }))
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_LISTED_ERRORS)
}

function latencyOf(timings: (number | undefined)[]): Latency | undefined {
  const sorted = Float64Array.from(timings.filter((ms) => ms !== undefined)).sort()
  if (sorted.length === 0) return undefined
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0
  return { n: sorted.length, p50Ms: at(0.5), p95Ms: at(0.95), p99Ms: at(0.99), maxMs: at(1) }
}

function votesOf(records: SlimRecord[]): Summary['votes'] {
  const ballots = records.flatMap(({ votes }) =>
    votes ? [votes.map((vote) => Number(vote.correct))] : [],
  )
  const [first] = ballots
  if (!first) return null
  return {
    accuracies: first.map(
      (_, vote) => sum(ballots.map((ballot) => ballot[vote] ?? 0)) / ballots.length,
    ),
    disagreement: ballots.filter((ballot) => new Set(ballot).size > 1).length / ballots.length,
  }
}

const REPLACED =
  'were selectively replaced, by a refresh of only some cases. For a fair score, run all cases once with MEMTRIAL_CACHE_MODE=refresh.'
const UNCONFIRMED =
  'came from the cache unconfirmed: their server could not be reached to ask which model it has now.'

const FLAG_NOTES = {
  'answer-cut':
    'answers hit the output limit and were scored as they stood. Raise max_tokens in MEMTRIAL_ANSWER_PARAMS.',
  'prompt-cut':
    "prompts seem to have been cut by the answer model's server. Raise its context size.",
  'answer-replaced': `answers ${REPLACED}`,
  'verdict-replaced': `verdicts ${REPLACED}`,
  'answer-unconfirmed': `answers ${UNCONFIRMED}`,
  'verdict-unconfirmed': `verdicts ${UNCONFIRMED}`,
} as const

function flagNotes(records: SlimRecord[]): string[] {
  const flags = groupBy(
    records.flatMap((record) => record.flags ?? []),
    (flag) => flag,
  )
  return [...flags].map(
    ([flag, cases]) => `${cases.length} of ${records.length} ${FLAG_NOTES[flag]}`,
  )
}
