import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { loadBuiltInBenchmark } from '../src/benchmark/load.ts'
import { findBenchFiles } from '../src/config/project.ts'
import type { Config } from '../src/config/settings.ts'
import { importFromProject } from '../src/config/vite.ts'
import type { Benchmark } from '../src/contract/benchmark.ts'
import { type Setup, setUp } from '../src/run/plan/setup.ts'
import { UserError } from '../src/support/errors.ts'
import { createLog, type Log } from '../src/support/log.ts'
import { builtInBenchmarkNames } from '../src/support/package.ts'

/** A benchmark as this project would run it. */
export async function setUpCommand(
  name: string,
  config: Config,
): Promise<{ setup: Setup; log: Log }> {
  const benchmark = await findBenchmark(name, config)
  const log = createLog(config.settingsOf(benchmark.name))
  return { setup: await setUp(benchmark, config, log), log }
}

/** By name or folder. A bench file loads only in Vitest, so a user's benchmark must lie beside it. */
export async function findBenchmark(given: string, config: Config): Promise<Benchmark> {
  const name = given.replace(/[\\/]+$/, '').replace(/^.*[\\/]|\.eval\..*$/g, '')
  const file = findBenchFiles(config).find(({ benchmark }) => benchmark === name)
  if (!file || builtInBenchmarkNames().includes(name)) return loadBuiltInBenchmark(name)
  const candidates = ['ts', 'mts', 'js', 'mjs'].map((extension) =>
    join(config.root, file.path, '..', `benchmark.${extension}`),
  )
  const path = candidates.find(existsSync)
  const exported = path && (await importFromProject(path)).default
  if (exported) return exported as Benchmark
  throw new UserError(
    `Commands find ${name} as the default export of a benchmark.ts beside ${file.path}. Move its definition there.`,
  )
}
