import { resolve } from 'node:path'
import envPaths from 'env-paths'
import type { z } from 'zod'
import { UserError } from '../support/errors.ts'
import { builtInBenchmarkNames } from '../support/package.ts'
import { keysOf, parseOptions, suggest } from '../support/parse-options.ts'
import { learnSecrets } from '../support/redact.ts'
import { findLabelled } from './adapters.ts'
import { type MemtrialOptions, type Overrides, type Settings, settingsSchema } from './schema.ts'
import { type Point, sweptAt } from './sweep.ts'
import { type Env, readVariables, refuseUnknownVariables, variableName } from './variables.ts'

const SETTING_KEYS = keysOf(settingsSchema)

/** Where settings come from. */
export interface Sources {
  root: string
  options: MemtrialOptions
  env: Env
  overrides?: Overrides
  /** Which run of a sweep this process makes. */
  point?: Point
}

/** The sources with the settings that they give. A process makes one, and passes it down. */
export interface Config extends Sources {
  /** Resolved on first use, so that a mistake in one benchmark's settings stops no other. */
  settingsOf(benchmark?: string): Settings
}

export function createConfig(sources: Sources): Config {
  const resolved = new Map<string | undefined, Settings>()
  return {
    ...sources,
    settingsOf(benchmark) {
      const settings = resolved.get(benchmark) ?? resolveSettings(sources, benchmark)
      resolved.set(benchmark, settings)
      return settings
    },
  }
}

/**
 * Later ones win: defaults, a profile's, plugin options, the benchmark's entry in `benchmarks`, variables, the
 * benchmark's variables, overrides.
 */
export function resolveSettings(
  { root, options, env, overrides = {}, point }: Sources,
  benchmark?: string,
  profile: Overrides = {},
): Settings {
  learnSecrets(overrides)
  parseOptions(settingsSchema, overrides, 'the command line')
  const { benchmarks, include: _include, ...common } = options
  const own = Object.entries((benchmark && benchmarks?.[benchmark]) || {})
  const layers: Record<string, unknown>[] = [
    common,
    Object.fromEntries(own.filter(([key]) => SETTING_KEYS.includes(key))),
    readVariables(env, settingsSchema),
    benchmark ? readVariables(env, settingsSchema, benchmark) : {},
    Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)),
  ]
  const given: Record<string, unknown> = { ...profile }
  for (const layer of layers) {
    // Both choose the data, so a later split replaces an earlier file.
    if (layer.split) delete given.dataset
    Object.assign(given, layer)
  }
  learnSecrets(env, options, given)
  const settings = parseOptions(settingsSchema, given, 'the options of memtrial()')
  const configured = layers[1]?.adapter ?? common.adapter
  if (settings.adapter && given.adapter !== configured) {
    const known = [layers[1]?.adapter, common.adapter].flatMap(
      (adapter) => settingsSchema.shape.adapter.safeParse(adapter).data ?? [],
    )
    settings.adapter = settings.adapter.map((choice) => findLabelled(choice, known))
  }
  if (settings.from && !settings.replay) {
    throw new UserError(
      'MEMTRIAL_FROM needs the run to start from. Set MEMTRIAL_REPLAY=<run folder>.',
    )
  }
  if (settings.contextBudget && settings.answerer === 'adapter') {
    throw new UserError(
      'MEMTRIAL_CONTEXT_BUDGET cannot limit what a backend uses for its own answer. Unset it, or MEMTRIAL_ANSWERER.',
    )
  }
  const cacheOff = settings.cache === 'off'
  const cache = (!cacheOff && settings.cache) || envPaths('memtrial', { suffix: '' }).cache
  return {
    ...settings,
    ...sweptAt(settings, point),
    root,
    cache: resolve(root, cache),
    ...(cacheOff && { cacheMode: 'off' }),
  }
}

/** Refuses a misspelt variable or benchmark. A benchmark's own options are checked as it loads. */
export function checkNames({ options, env }: Sources, benchmarks: string[]): void {
  const names = [...new Set([...builtInBenchmarkNames(), ...benchmarks])]
  const stranger = Object.keys(options.benchmarks ?? {}).find((name) => !names.includes(name))
  if (stranger) {
    throw new UserError(
      `"benchmarks" in the config names "${stranger}". ${suggest(stranger, names)}`,
    )
  }
  const prefixes = names.map((name) => `${variableName(name)}_`)
  const valid = [[], ...names.map((name) => [name])].flatMap((prefix) =>
    SETTING_KEYS.map((key) => variableName(...prefix, key)),
  )
  const isGeneral = (name: string): boolean =>
    name.startsWith('MEMTRIAL_') && !prefixes.some((prefix) => name.startsWith(prefix))
  refuseUnknownVariables(env, valid, isGeneral)
}

/** A benchmark's own options, from its entry in `benchmarks` and from its variables. */
export function resolveBenchmarkOptions<Options>(
  { options, env }: Sources,
  { name, options: schema }: { name: string; options?: z.ZodType<Options> },
  defaults: Record<string, unknown> = {},
): Options {
  const validKeys = [...keysOf(schema), ...SETTING_KEYS]
  const valid = validKeys.flatMap((key) => [variableName(name, key), variableName(key)])
  refuseUnknownVariables(env, valid, (variable) => variable.startsWith(`${variableName(name)}_`))

  const entries = Object.entries(options.benchmarks?.[name] ?? {})
  const [stranger] = entries.find(([key]) => !validKeys.includes(key)) ?? []
  if (stranger) {
    throw new UserError(
      `benchmarks.${name}.${stranger} is not an option. ${suggest(stranger, validKeys)}`,
    )
  }
  const given = {
    ...defaults,
    ...Object.fromEntries(entries.filter(([key]) => keysOf(schema).includes(key))),
    ...readVariables(env, schema, name),
  }
  return schema ? parseOptions(schema, given, `the options of ${name}`) : ({} as Options)
}
