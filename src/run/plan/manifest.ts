import { type Case, casesOf } from '../../benchmark/cases.ts'
import { textsOf } from '../../benchmark/prompts.ts'
import type { AdapterEntry } from '../../config/adapters.ts'
import { DEFAULT_CUTOFFS } from '../../config/schema.ts'
import { nameAt, pointIn } from '../../config/sweep.ts'
import type { Adapter } from '../../contract/adapter.ts'
import type { Fingerprint, Manifest } from '../../contract/manifest.ts'
import { FORMAT_VERSION, SCORING_VERSION } from '../../contract/record.ts'
import { importNotesOf } from '../../results/imported.ts'
import { LEXICAL_VERSION } from '../../scoring/lexical.ts'
import { hashOf } from '../../support/hash.ts'
import { packageVersion } from '../../support/package.ts'
import { redact, redactSettings } from '../../support/redact.ts'
import { IMPORTED } from '../answerers/choose.ts'
import type { Replay } from './replay.ts'
import type { Setup } from './setup.ts'

const NO_MODELS = { answerer: null, answerParams: null, judgeModel: null, judgeParams: null }

export type AdapterInfo = Manifest['adapter']

export function describeAdapter(
  entry: AdapterEntry,
  adapter: Adapter,
  { settings }: Setup,
): AdapterInfo {
  return {
    source: entry.name,
    name: adapter.name,
    label: entry.label,
    version: adapter.version === undefined ? null : String(adapter.version),
    options: entry.options,
    traits: { ...adapter.traits },
    wait: { timeoutMs: settings.readyTimeoutMs, pollMs: settings.readyPollMs },
  }
}

export function fingerprintOf(setup: Setup): Fingerprint {
  const { benchmark, dataset, settings, protocol, judge, judgeEndpoint } = setup
  const lexicalVersion = judge === 'lexical' ? LEXICAL_VERSION : null
  const fingerprint = {
    benchmark: benchmark.name,
    benchmarkVersion: benchmark.version,
    data: dataset.hash,
    options: Object(setup.options),
    topK: settings.topK,
    contextBudget: settings.contextBudget,
    ...setup.answerer.fingerprint,
    judge,
    judgeModel: judgeEndpoint?.model ?? null,
    judgeParams: judgeEndpoint?.params ?? {},
    judgePrompts: judgeEndpoint ? hashOf(textsOf(Object.values(protocol.judges))) : lexicalVersion,
    judgeVotes: judgeEndpoint ? settings.judgeVotes : 1,
  }
  return redactSettings(fingerprint)
}

/** The manifest of a run that is about to start. Its name is the one wished for. */
export function buildManifest(
  setup: Setup,
  adapter: AdapterInfo,
  cases: readonly Case[],
  code: Pick<Manifest, 'codeHash' | 'environmentHash' | 'git'>,
): Manifest {
  const { benchmark, settings, replay } = setup
  const { root: _root, cache: _cache, ...portable } = settings
  const startedAt = new Date().toISOString()
  const fingerprint = fingerprintOf(setup)
  const ids = cases.map(({ id }) => id)
  const { source, name, label, version, options } = adapter
  const suffix = settings.sweep
    ? `-${folderName(nameAt('', pointIn(settings.sweep, settings)))}`
    : ''
  return {
    formatVersion: FORMAT_VERSION,
    memtrialVersion: packageVersion,
    run: settings.run
      ? `${settings.run}${suffix}`
      : `${folderName(label)}${suffix}-${startedAt.slice(0, 19).replace(/[-:]/g, '')}Z`,
    benchmark: { name: benchmark.name, title: benchmark.title, credit: benchmark.credit },
    split: setup.split,
    // A password such as "postgres" must not garble the path that `memtrial clear` loads.
    adapter: { ...redactSettings(adapter), source, name, label },
    fingerprint,
    profile: setup.profile,
    templates: redactSettings(setup.templates),
    recallRule: recallRuleOf(setup),
    scoringVersion: SCORING_VERSION,
    filter: setup.filter,
    fallbacks: setup.fallbacks,
    notes: [...new Set([...setup.notes, ...runNotes(setup, adapter)])].map(redact),
    imported: replay?.from === 'judge' ? replay.manifest.imported : undefined,
    until: settings.until,
    reused: replay && reuseOf(replay),
    sweep: settings.sweep,
    repeat: settings.repeat ? { index: settings.repeat, count: settings.repeats } : undefined,
    settings: redactSettings({
      ...portable,
      answerBaseUrl: setup.answerer.model?.endpoint.baseUrl,
      judgeBaseUrl: setup.judgeEndpoint?.baseUrl,
    }),
    servedModels: {
      answer: replay?.from === 'judge' ? replay.manifest.servedModels.answer : [],
      judge: [],
    },
    ...code,
    startedAt,
    finishedAt: null,
    resumeKey: hashOf({
      // The models are compared apart: a name that never gave a reply may be corrected.
      fingerprint: { ...fingerprint, ...NO_MODELS },
      roles: [setup.answerer.kind, setup.judge],
      // Redacted, so that a new key does not cost the run.
      adapter: redactSettings({ source, label, version, options }),
      stages: [settings.until, replay?.from, replay?.manifest.startedAt, settings.stores],
      // Each is left out by default, as in the keys of stored runs.
      cutoffs: String(settings.cutoffs) === String(DEFAULT_CUTOFFS) ? undefined : settings.cutoffs,
      probeDepth: settings.probeDepth,
      sweep: settings.sweep?.topK,
      repeat: settings.repeat,
      ids,
    }),
    ...setup.groups,
    metrics: setup.metrics,
    headline: headlineOf(setup),
    questionCount: questionCountOf(setup),
    cases: ids,
  }
}

export function folderName(label: string): string {
  return label.replace(/[^\p{L}\p{N}_-]+/gu, '-')
}

/** The runs of a sweep share searches that this very command made, which is no reuse. */
function reuseOf({ manifest, from, sweptTopK }: Replay): Manifest['reused'] {
  if (sweptTopK) return manifest.reused
  return { run: manifest.run, stage: from === 'judge' ? 'answer' : 'search' }
}

/** Citations are checked as an adapter returns them, so hits from elsewhere keep the rule they had. */
function recallRuleOf({ replay, answerer }: Setup): Manifest['recallRule'] {
  if (replay) return replay.manifest.recallRule
  return answerer === IMPORTED ? 1 : 2
}

function questionCountOf({ benchmark, dataset, cases }: Setup): number {
  const chosen = new Set(cases.map(({ question }) => question.category))
  const left = (benchmark.optionalCategories ?? []).filter((name) => !chosen.has(name))
  return casesOf(dataset).filter(({ question }) => !left.includes(question.category)).length
}

function headlineOf({ settings, protocol, answerer }: Setup): string {
  const hasAnswers = settings.until === 'judge' && answerer.fingerprint.answerer !== 'extractive'
  if (protocol.retrievalHeadline && !hasAnswers) return protocol.retrievalHeadline
  if (settings.until === 'judge') return protocol.headline ?? 'accuracy'
  return settings.until === 'answer' && !protocol.judgeless ? 'f1' : 'evidenceRecall'
}

function runNotes({ settings, replay }: Setup, { name, traits }: AdapterInfo): string[] {
  const { maxTopK, readiness, reference } = traits
  const notes = [
    Number(maxTopK) < settings.topK &&
      `${name} returns at most ${maxTopK} hits, fewer than the top-k of ${settings.topK}.`,
    readiness === 'stable' &&
      `${name} gives no sign that ingestion has ended; it was taken as done once its count stood still, which is a heuristic.`,
    reference !== undefined && `${name} is a reference point, and exempt from top-k.`,
    ...(replay?.from === 'judge' ? importNotesOf(replay.manifest) : []),
    replay &&
      !replay.sweptTopK &&
      `Redone from the ${replay.from} stage of the run ${replay.manifest.run}.`,
  ]
  return notes.filter((note) => typeof note === 'string')
}
