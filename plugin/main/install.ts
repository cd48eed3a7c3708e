import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type {
  BaseSequencer,
  Reporter,
  TestSpecification,
  Vitest,
  VitestPluginContext,
} from 'vitest/node'
import type { BenchFile } from '../../src/config/bench-files.ts'
import { loadEnvFile } from '../../src/config/env-file.ts'
import type { MemtrialOptions } from '../../src/config/schema.ts'
import { checkNames, resolveSettings } from '../../src/config/settings.ts'
import { fileReportOf, markerOf } from '../channel.ts'
import { openSession } from '../session.ts'
import { type Request, reportersOf } from './entry.ts'
import { createInterruptHandler } from './interrupt.ts'
import { createNameFilter } from './name-filter.ts'
import { createProgressReporter } from './progress.ts'
import {
  type BenchProject,
  declareFilterTags,
  injectBenchProjects,
  injectProject,
} from './projects.ts'
import { createResultsReporter } from './results.ts'
import { createSecretGuard } from './secrets.ts'
import type { Selection } from './unapplied.ts'
import { watchForeignCode } from './watch.ts'

export interface Installation {
  options: MemtrialOptions
  request: Request
  all: BenchFile[]
  /** The bench files to run. */
  files: BenchFile[]
  /** The projects whose blobs are merged. */
  merged: string[]
  /** Vitest's default reporter would print every wrong answer, so ours takes its place. */
  isQuiet: boolean
}

export async function install(
  context: VitestPluginContext,
  installation: Installation,
): Promise<void> {
  const { vitest } = context
  const { options, request, all, files, merged, isQuiet } = installation
  const { config } = vitest
  const sources = { root: config.root, options, env: process.env }
  loadEnvFile(sources)
  checkNames(
    sources,
    all.map(({ benchmark }) => benchmark),
  )
  resolveSettings(sources)

  const projects = await injectBenchProjects(context, sources, files)
  for (const name of merged)
    await injectProject(context, { extends: false, test: { name, include: [] } })
  const selection = { all, ...(await askVitest(vitest, request, projects)) }
  const tags = declareFilterTags(vitest)
  if (config.shard) runInEveryShard(vitest, projects)

  const folder = mkdtempSync(join(tmpdir(), 'memtrial-'))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  const session = openSession(folder)
  const showsProgress = isQuiet && process.stderr.isTTY === true && !process.env.CI
  const isCarried = config.reporters.some(
    (reporter) => Array.isArray(reporter) && reporter[0] === 'blob',
  )
  const takeNameFilter = createNameFilter(vitest)
  function brief(): void {
    const common = {
      root: config.root,
      options,
      shard: config.shard,
      isCarried,
      session: folder,
      pid: process.pid,
      showsProgress,
      isWatched: config.watch,
      // Among several benchmarks, a tag may be any one's, which only the command's end can tell.
      requiredTags: files.length === 1 ? tags : [],
      ...takeNameFilter(),
    }
    for (const { project, label } of projects)
      project.provide('memtrial', { ...common, project: project.name, label })
  }

  const reporters = reportersOf(vitest)
  if (isQuiet) {
    const kept = reporters.filter((_, index) => !Array.isArray(config.reporters[index]))
    reporters.splice(0, reporters.length, createProgressReporter(showsProgress), ...kept)
  }
  if (config.watch) {
    reporters.push(
      watchForeignCode(
        vitest,
        projects.flatMap((project) => project.files),
      ),
    )
  }
  const names = new Set([...projects.map(({ project }) => project.name), ...merged])
  // Added here, no --reporter flag can drop them.
  reporters.push(
    { onInit: brief, onTestRunStart: brief },
    markBlobs(names),
    createResultsReporter({ vitest, sources, session, projects: names, selection, tags }),
    createInterruptHandler(vitest, session),
  )
  reporters.unshift(createSecretGuard(vitest, options))
  // For `vitest list`, which starts no reporter.
  brief()
}

/** Which of the picked bench files Vitest's own filters have selected. */
async function askVitest(
  vitest: Vitest,
  { method, filters }: Request,
  projects: BenchProject[],
): Promise<Pick<Selection, 'expected' | 'excluded'>> {
  const { root, watch } = vitest.config
  if (method !== 'start' || watch) return { expected: [], excluded: [] }
  const specs = await vitest.globTestSpecifications(filters)
  const benches = projects.flatMap(({ project, files }) =>
    files.map((file) => ({ ...file, project: project.name })),
  )
  const expected = benches.filter(({ project, path }) =>
    specs.some(
      (spec) => spec.project.name === project && resolve(spec.moduleId) === resolve(root, path),
    ),
  )
  return { expected, excluded: benches.filter((bench) => !expected.includes(bench)) }
}

/** A bench file that throws on import leaves no report, and a merge must find it all the same. */
function markBlobs(projects: Set<string>): Reporter {
  return {
    onTestModuleEnd(module) {
      const { name } = module.project
      const meta = module.meta()
      if (projects.has(name) && !fileReportOf(meta)) Object.assign(meta, { marker: markerOf(name) })
    },
  }
}

/** Vitest shards by file. Every shard must get the bench files, and takes its own scenarios. */
function runInEveryShard({ config }: Vitest, projects: BenchProject[]): void {
  const isBench = (spec: TestSpecification): boolean =>
    projects.some(({ project }) => project === spec.project)
  const Sequencer = config.sequence.sequencer as typeof BaseSequencer
  config.passWithNoTests = true
  config.sequence.sequencer = class extends Sequencer {
    override async shard(specs: TestSpecification[]): Promise<TestSpecification[]> {
      const others = specs.filter((spec) => !isBench(spec))
      return [...specs.filter(isBench), ...(others.length > 0 ? await super.shard(others) : [])]
    }
  }
}
