import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import { loadConfig } from '../../src/config/project.ts'
import { resolveBenchmarkOptions } from '../../src/config/settings.ts'
import type { Benchmark, DataFile, FileSource } from '../../src/contract/benchmark.ts'
import { createFileSource } from '../../src/data/files.ts'
import { UserError } from '../../src/support/errors.ts'
import { createLog } from '../../src/support/log.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { suggest } from '../../src/support/parse-options.ts'

/** Stands for the published judge's files where a split's name would. */
export const PUBLISHED = 'published'

/** One split of a built-in benchmark, or its published judge. */
export interface Target {
  benchmark: string
  split: string
  isDefault: boolean
  pinned: readonly DataFile[]
  files: FileSource
  /** As `files`, but never downloads. */
  onDisk: FileSource
  cacheDir: string
  /** Reads the split as a run would, which also gets the files that it links to. */
  countQuestions(files: FileSource): Promise<number | null>
}

export interface Choice {
  names: string[]
  /** A comma list, or `all`. By default, the split that a run would use. */
  split?: string
  published?: boolean
}

export async function chooseTargets(choice: Choice): Promise<Target[]> {
  const config = await loadConfig()
  const targets: Target[] = []
  for (const name of choice.names.length > 0 ? choice.names : builtInBenchmarkNames()) {
    const benchmark = await loadBuiltInBenchmark(name)
    const settings = config.settingsOf(name)
    const { root, cache: cacheDir, mirror } = settings
    const log = createLog(settings).once
    const sourceOf = (offline?: boolean) =>
      createFileSource({ root, cacheDir, offline, mirror, log })
    const common = {
      benchmark: name,
      files: sourceOf(settings.offline),
      onDisk: sourceOf(true),
      cacheDir,
    }

    for (const split of splitsOf(benchmark, choice.split ?? settings.split)) {
      targets.push({
        ...common,
        split,
        isDefault: split === benchmark.defaultSplit,
        pinned: benchmark.splits[split] ?? [],
        async countQuestions(files) {
          const options = resolveBenchmarkOptions(config, benchmark)
          const { scenarios } = await benchmark.load({
            split,
            path: undefined,
            options,
            files,
            root,
            cacheDir,
          })
          return scenarios.flatMap(({ steps }) => steps.flatMap((step) => step.questions)).length
        },
      })
    }
    const pinned = benchmark.publishedFiles ?? []
    if (pinned.length > 0 && (choice.published || settings.judge === 'published')) {
      targets.push({
        ...common,
        split: PUBLISHED,
        isDefault: false,
        pinned,
        countQuestions: async () => null,
      })
    }
  }
  return targets
}

function splitsOf({ name, splits, defaultSplit }: Benchmark, wanted = defaultSplit): string[] {
  const names = Object.keys(splits)
  if (wanted === 'all') return names
  const given = wanted.split(',').map((split) => split.trim())
  return given
    .filter((split) => split !== 'sample')
    .map((split) => {
      const found = names.find((known) => known.toLowerCase() === split.toLowerCase())
      if (found) return found
      throw new UserError(`${name} has no split "${split}". ${suggest(split, names)}`)
    })
}
