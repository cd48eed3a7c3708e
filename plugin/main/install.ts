import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { BaseSequencer, TestSpecification, Vitest, VitestPluginContext } from 'vitest/node'
import type { BenchFile } from '../../src/config/project.ts'
import { openConfig } from '../../src/config/project.ts'
import type { Sources } from '../../src/config/settings.ts'
import { codeExtension, packageRoot } from '../../src/support/package.ts'
import { learnSecrets, redact, redactOutput } from '../../src/support/redact.ts'
import { WRONG_ANSWER } from '../channel.ts'
import { createNameFilter } from '../filters.ts'
import { openMailbox } from '../mailbox.ts'
import { type Command, markBlobs, reportersOf, rewriteLogsAndErrors } from '../vitest-internals.ts'
import { createInterruptHandler } from './interrupt.ts'
import { createProgressReporter } from './progress.ts'
import { type BenchProject, injectBenchProjects, injectProject } from './projects.ts'
import { createResultsReporter } from './results.ts'
import { declareFilterTags, offerTags } from './tags.ts'
import type { Selection } from './unapplied.ts'
import { awaitVerdicts } from './verdicts.ts'
import { watchBenches } from './watch.ts'

export interface Installation {
  sources: Sources
  command: Command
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
  const { sources, command, all, files, merged, isQuiet } = installation
  const { root, options, env, overrides } = sources
  const { shard, watch, reporters: configured } = vitest.config
  const config = openConfig(sources, all)
  // Refuses a bad general setting before any worker starts.
  config.settingsOf()
  await warnOfStaleBuild(vitest)

  const projects = await injectBenchProjects(context, config, files)
  for (const name of merged)
    await injectProject(context, { extends: false, test: { name, include: [] } })
  const selection = { all, ...(await askVitest(vitest, command, projects)) }
  const tags = declareFilterTags(vitest)
  if (shard) runInEveryShard(vitest, projects)

  const folder = mkdtempSync(join(tmpdir(), 'memtrial-'))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  const mailbox = openMailbox(folder)
  const showsProgress = isQuiet && process.stderr.isTTY === true && !process.env.CI
  const hasReporter = (name: string): boolean =>
    configured.some((reporter) => Array.isArray(reporter) && reporter[0] === name)
  const isCarried = hasReporter('blob')
  const isShown = vitest.config.ui || hasReporter('html')
  const takeNameFilter = createNameFilter(vitest)
  function brief(): void {
    const common = {
      root,
      options,
      overrides,
      shard,
      isCarried,
      mailbox: folder,
      pid: process.pid,
      showsProgress,
      isWatched: watch,
      isShown,
      // Among several benchmarks, a tag may be any one's, which only the command's end can tell.
      requiredTags: files.length === 1 ? tags : [],
      ...takeNameFilter(),
    }
    for (const { project, label, point } of projects)
      project.provide('memtrial', { ...common, project: project.name, label, point })
  }

  const reporters = reportersOf(vitest)
  if (isQuiet) {
    const kept = reporters.filter((_, index) => !Array.isArray(configured[index]))
    reporters.splice(0, reporters.length, createProgressReporter(showsProgress), ...kept)
  }
  if (isShown) reporters.push(await offerTags(vitest, files))
  if (watch) reporters.push(watchBenches(vitest, projects))
  const names = new Set([...projects.map(({ project }) => project.name), ...merged])
  if (isShown) reporters.unshift(awaitVerdicts(vitest, names))
  reporters.push(
    { onInit: brief, onTestRunStart: brief },
    markBlobs(names),
    createResultsReporter({ vitest, config, mailbox, projects: names, selection, tags, isShown }),
    createInterruptHandler(vitest, mailbox),
  )
  learnSecrets(env, options)
  vitest.onClose(redactOutput())
  // A wrong answer's texts are the conversation's, which the worker has already dealt with.
  rewriteLogsAndErrors(vitest, redact, WRONG_ANSWER)
  // For `vitest list`, which starts no reporter.
  brief()
}

/** A project that links to a clone runs the clone's build, whatever has been edited since. */
async function warnOfStaleBuild({ logger }: Vitest): Promise<void> {
  const script = join(packageRoot, 'scripts', 'source-hash.js')
  if (codeExtension !== '.js' || !existsSync(script)) return
  const { isBuildCurrent } = await import(pathToFileURL(script).href)
  if (isBuildCurrent()) return
  logger.warn(`This runs an old build of memtrial. Run "npm run build" in ${packageRoot}.`)
}

/** Which of the picked bench files Vitest's own filters have selected. */
async function askVitest(
  vitest: Vitest,
  { method, filters }: Command,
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
