import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { loadBuiltInBenchmark } from '../src/benchmark/load.ts'
import { findBenchFiles } from '../src/config/bench-files.ts'
import { loadSources } from '../src/config/project.ts'
import type { Settings } from '../src/config/schema.ts'
import { resolveSettings, type Sources } from '../src/config/settings.ts'
import { variableName } from '../src/config/variables.ts'
import type { Benchmark } from '../src/contract/benchmark.ts'
import { type Setup, setUp } from '../src/run/plan/setup.ts'
import { UserError } from '../src/support/errors.ts'
import { createLog, type Log } from '../src/support/log.ts'
import { builtInBenchmarkNames, importFile } from '../src/support/package.ts'

/** A benchmark as this project would run it, apart from the settings that a command fixes. */
export async function setUpCommand(
  name: string,
  fixed: Partial<Pick<Settings, 'until' | 'answerer' | 'offline'>>,
  given?: Sources,
): Promise<{ setup: Setup; log: Log }> {
  const sources = given ?? (await loadSources())
  const benchmark = await findBenchmark(name, sources)
  // A benchmark's own variables win over every other source.
  const variables = Object.entries(fixed).map(([key, value]) => [
    variableName(benchmark.name, key),
    String(value),
  ])
  const env = { ...sources.env, ...Object.fromEntries(variables) }
  const log = createLog(resolveSettings(sources, benchmark.name))
  return { setup: await setUp(benchmark, { ...sources, env }, log), log }
}

/** By name or folder. A bench file loads only in Vitest, so a user's benchmark must lie beside it. */
async function findBenchmark(given: string, sources: Sources): Promise<Benchmark> {
  const name = given.replace(/[\\/]+$/, '').replace(/^.*[\\/]|\.eval\..*$/g, '')
  const file = findBenchFiles(sources).find(({ benchmark }) => benchmark === name)
  if (!file || builtInBenchmarkNames().includes(name)) return loadBuiltInBenchmark(name)
  const candidates = ['ts', 'mts', 'js', 'mjs'].map((extension) =>
    join(sources.root, file.path, '..', `benchmark.${extension}`),
  )
  const path = candidates.find(existsSync)
  const exported = path && (await importFile(path)).default
  if (exported) return exported as Benchmark
  throw new UserError(
    `Commands find ${name} as the default export of a benchmark.ts beside ${file.path}. Move its definition there.`,
  )
}
