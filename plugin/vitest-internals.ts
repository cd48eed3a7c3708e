// All that relies on behaviour which Vitest does not promise. Each part says why it is needed, and
// names the test in tests/e2e that fails when Vitest changes it. The main process and the worker
// both load this file, so it imports only types from Vitest.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RunnerTask, RunnerTestFile, RunnerTestSuite } from 'vitest'
import type { Reporter, SerializedError, TestModule, TestProject, Vitest } from 'vitest/node'
import { fileReportOf } from './channel.ts'

// Commands and reporters

const COMMANDS = ['start', 'standalone', 'mergeReports', 'collect'] as const
// A program may call these to look around, before it gives its command.
const QUERIES = ['globTestSpecifications', 'getRelevantTestSpecifications', 'runTestFiles'] as const
const METHODS = [...COMMANDS, ...QUERIES]

type Method = (typeof METHODS)[number]

/** What Vitest was asked to do, by its command line or by a program. */
export interface Command {
  method: Method
  /** The file filters, without line numbers. */
  filters: string[]
}

/**
 * Vitest tells a plugin nothing of the file filters: they are an argument of the method that starts
 * the work. So `take` is called just before that method, and says whether it took the command. If
 * it throws, `refuse` gives the method's result.
 * Test: plugin/unapplied-gates, "startVitest finds a benchmark beside own tests".
 */
export function beforeCommand(
  vitest: Vitest,
  take: (command: Command) => Promise<boolean>,
  refuse: (method: Method, error: unknown) => object,
): void {
  const methods = vitest as unknown as Record<Method, (...args: unknown[]) => Promise<unknown>>
  const signOfSetUp: Reporter = {}
  vitest.config.reporters.push(signOfSetUp)

  function intercept(): void {
    for (const method of METHODS) methods[method] = (...args) => call(method, args)
  }

  async function call(method: Method, args: unknown[]): Promise<unknown> {
    for (const wrapped of METHODS) Reflect.deleteProperty(vitest, wrapped)
    const given: string[] = Array.isArray(args[0]) ? args[0] : []
    const filters = given.map((filter) => filter.replace(/:\d+$/, ''))
    let isTaken = false
    try {
      isTaken = reportersOf(vitest).includes(signOfSetUp) && (await take({ method, filters }))
    } catch (error) {
      return refuse(method, error)
    }
    try {
      return await methods[method](...args)
    } finally {
      if (!isTaken && QUERIES.some((query) => query === method)) intercept()
    }
  }

  intercept()
}

/**
 * The live list of reporters, in the order of `config.reporters`. No --reporter flag can drop one
 * that is added here.
 * Test: plugin/exit-codes, "the gate alone decides the exit code", which covers the next two too.
 */
export function reportersOf(vitest: Vitest): Reporter[] {
  return Object(vitest).reporters ?? []
}

/** Vitest keeps the --reporter flag under this name, apart from the config's `reporters`. */
export function hasReporterFlag({ config }: Vitest): boolean {
  return [Object(config).reporter ?? []].flat().length > 0
}

/** For `onTestRunEnd`: Vitest sets 1 for red cases just before that hook, and not again. */
export function overruleExitCode(code: number): void {
  process.exitCode = code
}

/**
 * No hook lets a plugin edit what blob, JUnit and JSON reports will say. But all reporters get the
 * same objects, so the first can change them in place. Errors named `spared` stay as they are.
 * Test: plugin/secrets, "no key reaches a file or the terminal".
 */
export function rewriteLogsAndErrors(
  vitest: Vitest,
  rewrite: (text: string) => string,
  spared: string,
): void {
  // An SDK's error may contain its whole request, headers included.
  function rewriteInPlace(value: object, seen = new Set<object>()): void {
    seen.add(value)
    for (const key of Object.getOwnPropertyNames(value)) {
      const item: unknown = Reflect.get(value, key)
      if (typeof item === 'string') Reflect.set(value, key, rewrite(item))
      else if (item && typeof item === 'object' && !seen.has(item)) rewriteInPlace(item, seen)
    }
  }
  reportersOf(vitest).unshift({
    onUserConsoleLog(log) {
      log.content = rewrite(log.content)
    },
    onTestRunEnd(modules, unhandled) {
      const errors = modules.flatMap(errorsOf).filter(({ name }) => name !== spared)
      for (const error of [...errors, ...unhandled]) rewriteInPlace(error)
    },
  })
}

export function errorsOf(module: TestModule): SerializedError[] {
  return [
    ...module.errors(),
    ...[...module.children.allSuites()].flatMap((suite) => suite.errors()),
    ...[...module.children.allTests('failed')].flatMap((test) => test.result().errors ?? []),
  ]
}

// Results

/**
 * Reporters' hooks run side by side, so none can add to the results before the others write them.
 * `work` runs to its end first.
 * Test: plugin/verdicts, "a failed gate is red in JSON and JUnit", which covers the next one too.
 */
export function beforeRunEnd(vitest: Vitest, work: NonNullable<Reporter['onTestRunEnd']>): void {
  // Not the instance's: after a change of the config, this is called again on the same one.
  const report = Object.getPrototypeOf(vitest).report.bind(vitest)
  Object.assign(vitest, {
    async report(hook: keyof Reporter, ...args: Parameters<typeof work>) {
      if (hook === 'onTestRunEnd') await work(...args)
      return report(hook, ...args)
    },
  })
}

/** A row above a file's cases. With neither a failure nor details, it does not count as a test. */
export interface Row {
  name: string
  failure?: { name: string; message: string }
  details?: string
}

/**
 * A test's name is fixed before it runs, and `-t` would skip a test for the gate. So a suite with
 * these rows is made here, as the runner would have made it, and replaces any earlier one. Open
 * pages of the UI get the file again, but put a new suite last, so set an empty one at collection.
 * Test of the UI: tests/browser/ui.browser.ts.
 */
export function setHeading(vitest: Vitest, module: TestModule, title: string, rows: Row[]): void {
  const file: RunnerTestFile = Object(module).task
  const id = `${file.id}_heading`
  const taskOf = (id: string, name: string, state: string): object => ({
    id,
    name,
    fullName: `${file.name} > ${name}`,
    fullTestName: name,
    file,
    meta: {},
    type: 'suite',
    mode: 'run',
    tasks: [],
    result: { state },
  })
  const isRed = rows.some(({ failure }) => failure)
  const ended = isRed ? 'fail' : 'pass'
  const suite = taskOf(id, title, rows.length > 0 ? ended : 'run') as RunnerTestSuite
  suite.tasks = rows.map(({ name, failure, details }, index) => ({
    ...taskOf(`${id}_${index}`, name, 'pass'),
    suite,
    ...((failure || details) && {
      type: 'test',
      annotations: [],
      artifacts: [],
      benchmarks: [],
      tags: [],
    }),
    ...(failure && { result: { state: 'fail', errors: [{ ...failure, stack: '', stacks: [] }] } }),
    ...(details && { meta: { memtrial: details } }),
  })) as unknown as RunnerTask[]
  file.tasks = [suite, ...file.tasks.filter((task) => task.id !== id)]
  if (isRed) file.result = { ...file.result, state: 'fail' }
  vitest.state.updateId(suite, module.project)
  const ui = reportersOf(vitest).find((reporter) => 'wss' in reporter)
  ui?.onTestModuleCollected?.(module)
  Object(ui).onTaskUpdate?.([[file.id, file.result, file.meta]], [])
}

// Projects

/**
 * Set on the resolved config, where no flag or variable wins: bench files take turns, so that one
 * limit covers all adapters, and only our own limiters make cases wait.
 * Test: benches/locomo, the run with VITEST_MAX_WORKERS.
 */
export function pinPool({ config }: TestProject): void {
  Object.assign(config, { maxWorkers: 1, maxConcurrency: 2 ** 31, isolate: true, pool: 'forks' })
}

/**
 * An injected project does not inherit --exclude, which Vitest keeps under this name.
 * Test: plugin/unapplied-gates, "the last lines name each gated benchmark that a filter left out".
 */
export function excludeFlagOf({ config }: Vitest): string[] {
  return Object(config).cliExclude ?? []
}

const WIDENED = 'memtrial:widened'

/**
 * `--project` should take an adapter's label. But Vitest applies it before the adapters' projects
 * exist, and does not call the plugin of a project that it has filtered out. So the filter lets
 * `host`, the plugin's project, through for a while. Vitest 5 has its flags in the Vite config's
 * `test` by the `config` hook, and Vitest 4 in `_vitest` by `configureServer`.
 * Test: plugin/unapplied-gates, "--project takes an adapter's label", with the next three.
 */
export function widenProjectFilter(
  viteConfig: object,
  place: 'test' | '_vitest',
  host: string,
): void {
  const flags: { project?: string | string[] } = Object(viteConfig)[place] ?? {}
  const typed = [flags.project ?? []].flat()
  const isOnlyExclusions = typed.every((pattern) => pattern.startsWith('!'))
  if (!isOnlyExclusions && !typed.includes(WIDENED)) flags.project = [...typed, WIDENED, host]
}

export function restoreProjectFilter({ config }: Vitest): void {
  const end = config.project.indexOf(WIDENED)
  if (end >= 0) config.project = config.project.slice(0, end)
}

/** Removes the projects that only the widened filter let through. */
export function dropUnwantedProjects(vitest: Vitest, host: string): void {
  const { projects, name = '' } = vitest.config
  if (!projects && vitest.matchesProjectFilter(name)) return
  vitest.projects = vitest.projects.filter(
    (project) => (projects && project.name !== host) || vitest.matchesProjectFilter(project.name),
  )
}

/** A shard's project is not named by its label alone, so Vitest would filter it out. */
export async function withoutProjectFilter<Value>(
  { config }: Vitest,
  work: () => Promise<Value>,
): Promise<Value> {
  const { project } = config
  config.project = []
  try {
    return await work()
  } finally {
    config.project = project
  }
}

// Blobs

const MARKER = 'memtrial-project:'

export function markerOf(project: string): string {
  return MARKER + Buffer.from(project).toString('base64url')
}

/**
 * A merge gives a blob's results only to a project of the same name. The format of a blob is not
 * public, so its text is searched for the markers in the files' meta.
 * Test: plugin/shards, "three shards merged equal one run".
 */
export function projectsInBlobs(folder: string): string[] {
  if (!existsSync(folder)) return []
  const names = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(folder, name), 'utf8'))
    .flatMap((blob) => [...blob.matchAll(new RegExp(`"${MARKER}([\\w-]+)"`, 'g'))])
    .map(([, name = '']) => Buffer.from(name, 'base64url').toString())
  return [...new Set(names)]
}

/**
 * A bench file that throws on import leaves no marker, and a merge must find it all the same.
 * `meta()` is the very object that the blob reporter writes later.
 * Test: plugin/unapplied-gates, "a merge finds a bench file that threw on import".
 */
export function markBlobs(projects: Set<string>): Reporter {
  return {
    onTestModuleEnd(module) {
      const { name } = module.project
      const meta = module.meta()
      if (projects.has(name) && !fileReportOf(meta)) Object.assign(meta, { marker: markerOf(name) })
    },
  }
}

// Watching

/**
 * A bench file does not import its adapter, so the watcher is told of the link. The public
 * `watchTriggerPatterns` would keep the project's own tests of that file from rerunning.
 * Test: plugin/verdicts, "saving one adapter reruns only that one".
 */
export function scheduleRerun({ watcher }: Vitest, changed: string, testFiles: string[]): void {
  for (const file of testFiles) watcher.changedTests.add(file)
  Object(watcher).scheduleRerun(changed)
}

// Stopping

export const SIGNALS = ['SIGINT', 'SIGTERM'] as const

/**
 * Vitest's signal listeners exit at once, which loses the paid calls in flight, so they are set
 * aside until the returned function is called. Call this from `onTestModuleQueued`: Vitest drops its
 * cancel listeners after `onTestRunStart`.
 * Test: run/resume, "Ctrl-C repeats no call".
 */
export function takeOverStopping(
  vitest: Vitest,
  onSignal: (signal: NodeJS.Signals) => void,
  onCancel: () => void,
): () => void {
  vitest.onCancel(onCancel)
  const displaced = SIGNALS.map((signal) => ({ signal, listeners: process.rawListeners(signal) }))
  for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, onSignal)
  return () => {
    for (const { signal, listeners } of displaced) {
      for (const listener of listeners) process.on(signal, listener as () => void)
      process.off(signal, onSignal)
    }
  }
}

// The worker

/**
 * The ids of the modules that this worker has run. Only Vitest knows where an alias leads.
 * Test: run/same-code, "a run does not resume across a change in code that an alias leads to".
 */
export function evaluatedModules(): string[] {
  return [...Object(globalThis).__vitest_worker__.evaluatedModules.fileToModulesMap.keys()]
}
