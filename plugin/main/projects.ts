import type { TestProject, Vitest, VitestPluginContext } from 'vitest/node'
import { parseThresholds } from '../../src/analysis/gate/thresholds.ts'
import { adapterEntries, adapterPath, isBuiltInAdapter } from '../../src/config/adapters.ts'
import type { BenchFile } from '../../src/config/project.ts'
import type { Config } from '../../src/config/settings.ts'
import { nameAt, type Point, pointsOf, repeated } from '../../src/config/sweep.ts'
import { withProjectConfig } from '../../src/config/vite.ts'
import { groupBy } from '../../src/support/collections.ts'
import { UserError } from '../../src/support/errors.ts'
import { suggest } from '../../src/support/parse-options.ts'
import { excludeFlagOf, pinPool, withoutProjectFilter } from '../vitest-internals.ts'
import { sweepOf } from './sweeps.ts'
import type { Watched } from './watch.ts'

// Left alone, V8 lets the heap grow to four times what the scenarios in flight need. Held back, it
// would collect all the time while the heap is small.
const HEAP_FLAGS = [
  '--heap-growing-percent=50',
  '--initial-old-space-size=120',
  '--min-semi-space-size=16',
]
// As many compiler threads as there are spare cores. The default of four crowds out a small runner.
const POOL_FLAG = '--v8-pool-size=0'

export interface BenchProject {
  project: TestProject
  label: string
  point: Point
  files: Pairing[]
}

interface Pairing extends BenchFile, Watched {
  label: string
  point: Point
}

/** One Vitest project per adapter, swept value and repeat, over the bench files that it is set for. */
export async function injectBenchProjects(
  context: VitestPluginContext,
  config: Config,
  files: BenchFile[],
): Promise<BenchProject[]> {
  const { vitest } = context
  const { shard } = vitest.config
  const pairings = (await Promise.all(files.map((file) => pairingsOf(file, config))))
    .flat()
    // In a sweep, the run with the largest top-k searches for the others too.
    .sort((a, b) => (b.point.topK ?? 0) - (a.point.topK ?? 0))
  const projects: BenchProject[] = []
  for (const [title, own] of groupBy(pairings, ({ label, point }) => nameAt(label, point))) {
    const { label, point } = own[0] as Pairing
    if (!vitest.matchesProjectFilter(label)) continue
    // Distinct names keep the shards' task ids apart in a merge.
    const name = shard ? `${title} shard ${shard.index}/${shard.count}` : title
    const benchConfig = await withProjectConfig(vitest.vite.config, {
      extends: false,
      test: {
        name,
        include: own.map(({ path }) => path.replace(/[()[\]{}!*?]/g, '\\$&')),
        exclude: excludeFlagOf(vitest),
        strictTags: false,
        slowTestThreshold: 2 ** 31,
        sequence: { groupOrder: projects.length + 100 },
      },
    })
    for (const project of await injectProject(context, benchConfig)) {
      pinPool(project)
      project.config.execArgv = [...HEAP_FLAGS, POOL_FLAG, ...project.config.execArgv]
      projects.push({ project, label, point, files: own })
    }
  }
  if (pairings.length > 0 && projects.length === 0) throw noAdapter(vitest, pairings)
  return projects
}

export function injectProject(
  { vitest, injectTestProjects }: VitestPluginContext,
  config: object,
): Promise<TestProject[]> {
  return withoutProjectFilter(vitest, () => injectTestProjects(config))
}

function noAdapter({ config }: Vitest, pairings: Pairing[]): UserError {
  const labels = [...new Set(pairings.map(({ label }) => label))]
  const typed = config.project.join(', ')
  return new UserError(
    `--project ${typed} leaves no adapter for the benchmarks. ${suggest(typed, labels)}`,
  )
}

async function pairingsOf({ path, benchmark }: BenchFile, config: Config): Promise<Pairing[]> {
  const settings = config.settingsOf(benchmark)
  parseThresholds(settings.thresholds)
  const points = pointsOf(await sweepOf(benchmark, settings))
  if (settings.replay && points.length > 1) {
    throw new UserError(
      "A replay keeps its run's top-k and split, so it cannot sweep them. Give one value, or unset MEMTRIAL_REPLAY.",
    )
  }
  const runs = repeated(points, settings.repeats)
  if (settings.replay) return runs.map((point) => ({ path, benchmark, label: 'replay', point }))
  return adapterEntries(settings).flatMap(({ name, label }) => {
    const file = adapterPath(name, config.root)
    const adapterFile = isBuiltInAdapter(name) && file.includes('node_modules') ? undefined : file
    return runs.map((point) => ({ path, benchmark, label, point, adapterFile }))
  })
}
