import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { Settings } from '../config/schema.ts'
import type { Benchmark, Dataset, FileSource } from '../contract/benchmark.ts'
import { createFileSource, isUnavailable } from '../data/files.ts'
import { UserError } from '../support/errors.ts'
import type { Log } from '../support/log.ts'
import {
  builtInBenchmarkNames,
  builtInBenchmarkPath,
  importFile,
  packageRoot,
} from '../support/package.ts'
import { suggest } from '../support/parse-options.ts'

export async function loadBuiltInBenchmark(name: string): Promise<Benchmark> {
  const names = builtInBenchmarkNames()
  if (!names.includes(name))
    throw new UserError(`There is no benchmark "${name}". ${suggest(name, names)}`)
  return (await importFile(builtInBenchmarkPath(name))).default as Benchmark
}

export function fileSourceOf({ root, cache, offline, mirror }: Settings, log: Log): FileSource {
  return createFileSource({ root, cacheDir: cache, offline, mirror, log: log.info })
}

export interface LoadedData {
  dataset: Dataset
  split: string
  /** Why the sample stands in, if the user did not ask for it. */
  fallback?: string
}

/** The user's file, the named split or the default one; failing that last, the bundled sample. */
export async function loadData(
  benchmark: Benchmark,
  settings: Settings,
  options: unknown,
  files: FileSource,
): Promise<LoadedData> {
  const { root, cache: cacheDir } = settings
  const judged = settings.until === 'judge'
  const sample = join(packageRoot, 'datasets', 'samples', benchmark.name)
  async function load(
    split: string,
    path = split === 'sample' ? sample : undefined,
  ): Promise<LoadedData> {
    const splitBesidePath = settings.dataset ? settings.split : undefined
    const context = { split, path, splitBesidePath, options, files, root, cacheDir, judged }
    const dataset = await benchmark.load(context)
    checkIds(dataset, path ?? benchmark.title)
    return { dataset, split: dataset.part ? `${split}:${dataset.part}` : split }
  }

  if (settings.dataset) return load('custom', datasetPath(settings.dataset, root))
  if (settings.split) return load(splitOf(benchmark, settings.split, existsSync(sample)))
  if (benchmark.defaultSplit === 'sample') {
    return { ...(await load('sample')), fallback: 'MEMTRIAL_DATASET names no file.' }
  }
  try {
    return await load(benchmark.defaultSplit)
  } catch (error) {
    if (!isUnavailable(error) || !existsSync(sample)) throw error
    return { ...(await load('sample')), fallback: error.message }
  }
}

function datasetPath(given: string, root: string): string {
  const path = resolve(root, given)
  if (existsSync(path)) return path
  throw new UserError(
    `MEMTRIAL_DATASET names ${path}, which does not exist. Correct the path; it starts at ${root}.`,
  )
}

function splitOf(benchmark: Benchmark, given: string, hasSample: boolean): string {
  const valid = [...Object.keys(benchmark.splits), ...(hasSample ? ['sample'] : [])]
  const names = benchmark.combinesSplits ? given.split(',') : [given]
  const known = names.map((name) => {
    const split = valid.find((other) => other.toLowerCase() === name.trim().toLowerCase())
    if (split) return split
    throw new UserError(`${benchmark.title} has no split "${name}". ${suggest(name, valid)}`)
  })
  return known.join(',')
}

/** Results are kept by id, so two cases with one id would overwrite each other. */
function checkIds({ scenarios }: Dataset, source: string): void {
  const refuseRepeat = (ids: string[], what: string): void => {
    const seen = new Set<string>()
    const repeated = ids.find((id) => seen.size === seen.add(id).size)
    if (repeated === undefined) return
    throw new UserError(`${source}: two ${what} have the id "${repeated}". Give each its own.`)
  }
  refuseRepeat(
    scenarios.map(({ id }) => id),
    'scenarios',
  )
  for (const { id, steps } of scenarios) {
    refuseRepeat(
      steps.flatMap((step) => step.questions.map((question) => question.id)),
      `questions of ${id}`,
    )
  }
}
