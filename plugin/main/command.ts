import { relative, resolve } from 'node:path'
import type { Vitest, VitestPluginContext } from 'vitest/node'
import { gateVariablesIn, hasGate } from '../../src/analysis/gate/settings.ts'
import { type BenchFile, findBenchFiles, PLUGIN_NAME } from '../../src/config/project.ts'
import type { MemtrialOptions } from '../../src/config/schema.ts'
import type { Sources } from '../../src/config/settings.ts'
import { EXIT_CODES, isUserError, UserError } from '../../src/support/errors.ts'
import { suggest } from '../../src/support/parse-options.ts'
import { safeLines } from '../../src/support/terminal-text.ts'
import {
  beforeCommand,
  type Command,
  dropUnwantedProjects,
  projectsInBlobs,
  reportersOf,
  restoreProjectFilter,
} from '../vitest-internals.ts'

/**
 * Takes over a command that is about benchmarks. One that is about the project's own tests is left
 * as it is, since a benchmark costs money.
 */
export function awaitCommand(
  context: VitestPluginContext,
  options: MemtrialOptions,
  hasOwnReporters: boolean,
): void {
  const { vitest } = context
  const { root, mergeReports } = vitest.config
  const overrides = vitest.config.provide?.memtrialOverrides
  const sources = { root, options, env: process.env, overrides }
  const all = findBenchFiles(sources)
  for (const { config } of vitest.projects) {
    config.exclude = [
      ...config.exclude,
      ...all.map(({ path }) => relative(config.root, resolve(root, path)).replaceAll('\\', '/')),
    ]
  }
  restoreProjectFilter(vitest)

  async function take(command: Command): Promise<boolean> {
    const merged = mergeReports ? projectsInBlobs(resolve(root, mergeReports)) : []
    const files = mergeReports ? [] : await pickFiles(vitest, all, command.filters)
    dropUnwantedProjects(vitest, PLUGIN_NAME)
    if (files.length === 0 && merged.length === 0) {
      if (mergeReports) await checkMergeWithoutBenches(vitest, sources)
      if (vitest.projects.length === 0) throw noProject(vitest)
      if (command.method === 'start') mentionUnusedGate(vitest)
      return false
    }
    const hasOwnTests = !mergeReports && (await hasTests(vitest, command.filters))
    const isQuiet = !hasOwnReporters && !hasOwnTests
    const { install } = await import('./install.ts')
    await install(context, { sources, command, all, files, merged, isQuiet })
    return true
  }
  beforeCommand(vitest, take, (method, error) => refuse(vitest, method, error))
}

async function hasTests(vitest: Vitest, filters: string[] = []): Promise<boolean> {
  return (await vitest.globTestSpecifications(filters)).length > 0
}

/** Beside a project's own tests, only a bench file's path or folder picks it. */
async function pickFiles(
  vitest: Vitest,
  all: BenchFile[],
  filters: string[],
): Promise<BenchFile[]> {
  const { root, projects, project } = vitest.config
  const mayHideTests = projects !== undefined && project.length > 0
  const isStrict = mayHideTests || (await hasTests(vitest))
  if (filters.length === 0) return isStrict ? [] : all
  const folders = [...new Set(all.map(({ path }) => path.replace(/\/[^/]*$/, '')))]
  const picked = new Set<BenchFile>()
  for (const filter of filters) {
    // Vitest reads a filter from the root and from the current folder, which --root sets apart.
    const paths = [resolve(root, filter), resolve(filter)].map((path) =>
      relative(root, path).replaceAll('\\', '/'),
    )
    const isNamed = (file: BenchFile): boolean =>
      paths.some((path) => `${file.path}/`.toLowerCase().startsWith(`${path}/`.toLowerCase()))
    const isLike = (file: BenchFile): boolean =>
      [filter, ...paths].some((part) => file.path.toLowerCase().includes(part.toLowerCase()))
    const matching = all.filter(isStrict ? isNamed : isLike)
    for (const file of matching) picked.add(file)
    const amongBenches = paths.find((path) =>
      folders.some((folder) => folder.split('/')[0] === path.split('/')[0]),
    )
    if (matching.length === 0 && amongBenches && !(await hasTests(vitest, [filter]))) {
      throw new UserError(
        `There is no bench file in ${amongBenches}. ${suggest(amongBenches, folders)}`,
      )
    }
  }
  return all.filter((file) => picked.has(file))
}

function noProject({ config }: Vitest): UserError {
  return new UserError(
    `No projects matched the filter "${config.project.join('", "')}". If it is an adapter's label, ` +
      'name the bench files too, as in: vitest run benches --project <label>',
  )
}

function refuse(vitest: Vitest, method: Command['method'], error: unknown): object {
  process.exitCode = EXIT_CODES.incomplete
  // Vitest prints what it is given as it is, and plain text reads best.
  const shown = isUserError(error) ? safeLines(error.message) : error
  if (method !== 'start' && method !== 'standalone' && method !== 'mergeReports') throw shown
  // An error from one of these three would become exit code 1, which means a failed gate.
  vitest.logger.error(shown)
  if (vitest.config.ui) vitest.state.catchError(error, 'Settings')
  vitest.config.watch = false
  // They were never started, and would crash when a corrected config is saved.
  reportersOf(vitest).length = 0
  return { testModules: [], unhandledErrors: [] }
}

/** A gate in the config does not fail a merge of the project's own tests, but is mentioned. */
async function checkMergeWithoutBenches(
  vitest: Vitest,
  { options, env, overrides = {} }: Sources,
): Promise<void> {
  const isConfigured = [options, ...Object.values(options.benchmarks ?? {})].some(hasGate)
  const isAskedFor = gateVariablesIn(env).length > 0 || hasGate(overrides)
  if (!isConfigured && !isAskedFor) return
  const message = `Gate not applied: no blob in ${vitest.config.mergeReports} has a benchmark.`
  if (isAskedFor || !(await hasTests(vitest))) {
    throw new UserError(
      `${message} Name the benchmark in each shard, as in: vitest run benches --shard=1/2 --reporter=blob`,
    )
  }
  sayAtEnd(vitest, message)
}

function mentionUnusedGate(vitest: Vitest): void {
  const [variable] = gateVariablesIn(process.env)
  if (!variable) return
  sayAtEnd(
    vitest,
    `Gate not applied: ${variable} is set, but no bench file is named, as in: vitest run benches`,
  )
}

function sayAtEnd(vitest: Vitest, message: string): void {
  reportersOf(vitest).push({ onTestRunEnd: () => vitest.logger.error(message) })
}
