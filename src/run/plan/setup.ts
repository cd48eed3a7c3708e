import { resolve } from 'node:path'
import { type Case, casesOf, type Groups, groupsOf, selectCases } from '../../benchmark/cases.ts'
import { fileSourceOf, type LoadedData, loadData } from '../../benchmark/load.ts'
import type { Settings } from '../../config/schema.ts'
import { type Config, resolveBenchmarkOptions, resolveSettings } from '../../config/settings.ts'
import type { Traits } from '../../contract/adapter.ts'
import type { Benchmark, Dataset, Scenario } from '../../contract/benchmark.ts'
import type { Fallback, Profile } from '../../contract/manifest.ts'
import type { MetricSpec } from '../../contract/record.ts'
import { metricsOf } from '../../scoring/standard.ts'
import type { Log } from '../../support/log.ts'
import { declarePublic } from '../../support/redact.ts'
import { checkSameData, type Replay, readReplay, replaySettings } from './replay.ts'
import { chooseRoles, type Roles } from './roles.ts'

/** All that is settled before an adapter is loaded. */
export interface Setup extends Roles {
  benchmark: Benchmark
  settings: Settings
  options: unknown
  profile?: Profile
  dataset: Dataset
  split: string
  groups: Groups
  metrics: MetricSpec[]
  /** The cases that the settings choose. Vitest's filters may narrow them. */
  cases: Case[]
  /** Vitest's arguments, if it may have narrowed them. */
  filter?: string[]
  replay?: Replay
}

/** `requested` names the optional categories that a filter asks for. */
export async function setUp(
  benchmark: Benchmark,
  config: Config,
  log: Log,
  requested: readonly string[] = [],
): Promise<Setup> {
  const given = config.settingsOf(benchmark.name)
  const replay = given.replay
    ? readReplay(resolve(given.root, given.replay), benchmark, given)
    : undefined
  const options = resolveBenchmarkOptions(config, benchmark, replay?.manifest.fingerprint.options)
  const profile = benchmark.profile?.(options)
  const wanted = profile ? settingsUnder(profile, benchmark, config) : given
  const settings = replay ? replaySettings(wanted, replay) : wanted
  const files = fileSourceOf(settings, log)
  const data = await loadData(benchmark, settings, options, files)
  const { dataset, split } = data
  if (replay) checkSameData(replay, dataset)

  const roles = await chooseRoles(settings, config.env, replay, profile, (judge) =>
    benchmark.protocol({ judge, options, files }),
  )
  const all = casesOf(dataset)
  declarePublic(() => all.flatMap(textsOf))
  const replayed = replay && new Set(replay.manifest.cases)
  const chosen = selectCases(
    benchmark,
    dataset,
    settings,
    replayed ? benchmark.optionalCategories : requested,
  )
  return {
    ...roles,
    benchmark,
    settings,
    options,
    profile,
    dataset,
    split,
    replay,
    groups: groupsOf(benchmark, all),
    metrics: metricsOf(
      roles.protocol,
      all.map(({ question }) => question),
      settings,
    ),
    cases: replayed ? chosen.filter(({ id }) => replayed.has(id)) : chosen,
    fallbacks: [...inputFallbacks(settings, data, replay), ...roles.fallbacks],
    notes: [...dataNotes(data), ...roles.notes],
  }
}

/**
 * Whose stores a scenario has; `undefined` is the one that all share. A reference point would only
 * repeat itself in a second store, and a backend can answer from one alone.
 */
export function storeOwners(
  { answerer }: Setup,
  { reference }: Traits = {},
  { storePerSpeaker, speakers }: Scenario,
): (string | undefined)[] {
  return storePerSpeaker && !reference && answerer.kind !== 'adapter' ? speakers : [undefined]
}

/** A profile only changes defaults, so whatever the user sets still wins. */
function settingsUnder(profile: Profile, benchmark: Benchmark, config: Config): Settings {
  const { topK, categories } = profile
  const hasOptional = categories.some((name) => benchmark.optionalCategories?.includes(name))
  const defaults = { topK: topK[0], ...(hasOptional && { categories }) }
  return resolveSettings(config, benchmark.name, defaults)
}

function textsOf({ id, question }: Case): string[] {
  const { text, gold, category, tags = [], rubric = [], evidence } = question
  const ids = [...(evidence?.turnIds ?? []), ...(evidence?.sessionIds ?? [])]
  return [id, text, gold ?? '', category, ...tags, ...rubric, ...ids]
}

function inputFallbacks(
  settings: Settings,
  data: LoadedData,
  replay: Replay | undefined,
): Fallback[] {
  if (replay)
    return replay.manifest.fallbacks.filter((name) => name === 'adapter' || name === 'split')
  return [
    ...(settings.adapter ? [] : ['adapter' as const]),
    ...(data.fallback ? ['split' as const] : []),
  ]
}

function dataNotes({ dataset, split, fallback }: LoadedData): string[] {
  const sample =
    'This is the bundled sample: small, model-written, and not comparable with published scores.'
  return [
    ...(split === 'sample' ? [[sample, fallback ?? []].flat().join(' ')] : []),
    ...(dataset.notes ?? []),
  ]
}
