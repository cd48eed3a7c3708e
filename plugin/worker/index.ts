import {
  afterAll,
  beforeAll,
  describe,
  inject,
  type RunnerTask,
  type RunnerTestFile,
  type TestContext,
  TestRunner,
  test,
} from 'vitest'
import type { Case } from '../../src/benchmark/cases.ts'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import { createConfig } from '../../src/config/settings.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { setUp } from '../../src/run/plan/setup.ts'
import { groupBy } from '../../src/support/collections.ts'
import { endWithParent } from '../../src/support/descendants.ts'
import { UserError } from '../../src/support/errors.ts'
import { createLog } from '../../src/support/log.ts'
import { oneLine } from '../../src/support/terminal-text.ts'
import { type Briefing, type FileReport, fileReportOf } from '../channel.ts'
import {
  caseName,
  createWordFilter,
  describeUnknownTag,
  requestedCategories,
  tagsOf,
} from '../filters.ts'
import { markerOf } from '../vitest-internals.ts'
import { showOutcome } from './outcome.ts'
import { configurationOf, shareOf } from './shard.ts'
import { startWorker, type Worker } from './worker.ts'

// Each call has its own deadline and retries, and a wrong answer must never be tried again.
const CASE_OPTIONS = { concurrent: true, timeout: 0, retry: 0, repeats: 0 }

/** Declares a benchmark's questions as test cases. Await it once, at the top of a bench file. */
export async function describeBenchmark<Options, Data>(
  given: string | Benchmark<Options, Data>,
): Promise<void> {
  const briefing = inject('memtrial')
  const file = TestRunner.getCurrentSuite().file as RunnerTestFile | undefined
  if (!briefing) {
    throw new UserError(
      "This is not run as a bench file. Add memtrial() from 'memtrial' to the plugins of your Vitest config, and keep the file as benches/<name>/<name>.eval.ts.",
    )
  }
  endWithParent(briefing.pid)
  if (!file || fileReportOf(file.meta))
    throw new UserError('Await describeBenchmark once per file, at its top level.')

  const benchmark =
    typeof given === 'string' ? await loadBuiltInBenchmark(given) : (given as Benchmark)
  // Set before anything can fail, so that a merge knows of a shard that did.
  const report = reportOf(benchmark, briefing)
  Object.assign(file.meta, { memtrial: report })

  const { root, options, overrides, point } = briefing
  const config = createConfig({ root, options, env: process.env, overrides, point })
  const log = createLog(config.settingsOf(benchmark.name), briefing.showsProgress)
  const requested = requestedCategories(benchmark, briefing.filter)
  const setup = await setUp(benchmark, config, log, requested)
  report.groups = [...setup.groups.categories, ...setup.groups.tags]
  report.aliases = Object.keys(setup.groups.aliases)
  const mistake = describeUnknownTag(briefing.requiredTags, [...report.groups, ...report.aliases])
  if (mistake) throw new UserError(mistake)
  if (briefing.isCarried) report.configuration = configurationOf(setup, briefing)

  const share = shareOf(setup.cases, report.shard)
  let worker: Worker | undefined
  beforeAll(async () => {
    report.hasCases = true
    const cases = selectedIn(file, share)
    const isFiltered = briefing.filterArgs.length > 0 || cases.length < share.length
    const filter = isFiltered ? briefing.filterArgs : undefined
    worker = await startWorker({ briefing, setup: { ...setup, filter }, log, report, cases })
  }, 0)
  afterAll(() => worker?.close(), 0)

  const sheetOf = briefing.isShown ? (await import('./sheet.ts')).sheetOf : undefined
  const display = { settings: setup.settings, sheetOf }
  const matches = createWordFilter(briefing.word, setup.groups)
  for (const [scenario, cases] of groupBy(share, (item) => item.scenario)) {
    describe(oneLine(scenario.id), { concurrent: true, shuffle: false }, () => {
      for (const item of cases) {
        const options = { tags: tagsOf(item, setup.groups), skip: !matches(item), ...CASE_OPTIONS }
        const run = async (context: TestContext): Promise<void> =>
          showOutcome(await (worker as Worker).run(item), context, display)
        withoutStacks(() => test(caseName(item), options, run))
      }
    })
  }
  // Vitest fails a file that has no test.
  if (share.length === 0) test.skip('no case is selected', () => {})
}

function reportOf(benchmark: Benchmark, briefing: Briefing): FileReport {
  return {
    benchmark: benchmark.name,
    label: briefing.label,
    point: briefing.point,
    marker: markerOf(briefing.project),
    groups: [],
    shard: briefing.shard ?? { index: 1, count: 1 },
    configuration: {},
  }
}

/** The cases that Vitest's own filters have left to run. */
function selectedIn(file: RunnerTestFile, cases: Case[]): Case[] {
  const namesIn = (task: RunnerTask): string[] => {
    if (task.type === 'suite') return task.tasks.flatMap(namesIn)
    return task.mode === 'run' ? [`${task.suite?.name} ${task.name}`] : []
  }
  const selected = new Set(namesIn(file))
  return cases.filter((item) => selected.has(`${oneLine(item.scenario.id)} ${caseName(item)}`))
}

/** Capturing a stack costs more than the rest of a case, and a case's stack would say nothing. */
function withoutStacks<Value>(work: () => Value): Value {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  try {
    return work()
  } finally {
    Error.stackTraceLimit = stackTraceLimit
  }
}
