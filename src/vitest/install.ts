import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { BaseSequencer, TestSpecification, Vitest, VitestPluginContext } from 'vitest/node'
import { createProgressReporter } from '../../reporters/vitest/progress.ts'
import type { BenchFile } from '../config/bench-files.ts'
import { loadEnvFile } from '../config/env-file.ts'
import type { MemtrialOptions } from '../config/schema.ts'
import { checkNames, resolveSettings } from '../config/settings.ts'
import { createInterruptHandler } from './interrupt.ts'
import { loadedMeanwhile, transformMeanwhile } from './meanwhile.ts'
import { createNameFilter } from './name-filter.ts'
import { type BenchProject, injectBenchProjects } from './projects.ts'
import { openSession } from './session.ts'

export interface Installation {
  options: MemtrialOptions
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
  const { vitest, injectTestProjects } = context
  const { options, all, files, merged, isQuiet } = installation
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
    await injectTestProjects({ extends: false, test: { name, include: [] } } as object)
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
      ...takeNameFilter(),
    }
    for (const { project, label } of projects)
      project.provide('memtrial', { ...common, project: project.name, label })
  }

  if (isQuiet) {
    const kept = config.reporters.filter((reporter) => !Array.isArray(reporter))
    config.reporters = [createProgressReporter(showsProgress), ...kept]
  }
  const names = new Set([...projects.map(({ project }) => project.name), ...merged])
  // Added here, no --reporter flag can drop them.
  config.reporters.push(
    { onInit: brief, onTestRunStart: brief },
    transformMeanwhile(names),
    loadedMeanwhile({ vitest, sources, session, projects: names }),
    createInterruptHandler(vitest, session),
  )
  // For `vitest list`, which starts no reporter.
  brief()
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
