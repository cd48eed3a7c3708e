import { resolve } from 'node:path'
import type { Reporter, TestProject, Vitest } from 'vitest/node'
import { fileReportOf } from '../channel.ts'
import { scheduleRerun } from '../vitest-internals.ts'

export interface Watched {
  /** The bench file. */
  path: string
  /** Its adapter's file, unless that is an installed one. */
  adapterFile?: string
}

/**
 * Reruns only the adapters that use a changed file, and in place of their run in progress. That
 * includes the code that Vite knows nothing of, such as Python's imports.
 */
export function watchBenches(
  vitest: Vitest,
  projects: { project: TestProject; files: Watched[] }[],
): Reporter {
  const { config, vite } = vitest
  const benches = projects.flatMap(({ project, files }) =>
    files.map(({ path, adapterFile }) => ({
      project,
      moduleId: withSlashes(resolve(config.root, path)),
      foreignFiles: new Set(adapterFile?.endsWith('.py') ? [withSlashes(adapterFile)] : []),
      // An adapter that fails to load cannot say what it imports, and any Python file may mend it.
      hasFailedToLoad: false,
      isRunning: false,
    })),
  )
  type Bench = (typeof benches)[number]
  const stale = new Set<TestProject>()

  const benchOf = (task: Pick<Bench, 'project' | 'moduleId'>): Bench | undefined =>
    benches.find(({ project, moduleId }) => project === task.project && moduleId === task.moduleId)
  const usesForeign = (bench: Bench, file: string): boolean =>
    bench.foreignFiles.has(file) || (bench.hasFailedToLoad && file.endsWith('.py'))
  const imports = ({ project }: Bench, file: string): boolean =>
    Boolean(project.vite.environments.ssr?.moduleGraph.getModulesByFile(file)?.size)

  function onChange(path: string): void {
    const file = withSlashes(path)
    const affected = benches.filter((bench) => usesForeign(bench, file) || imports(bench, file))
    if (affected.length === 0) return
    const isReplacing = affected.some(({ isRunning }) => isRunning)
    // The other adapters' runs are cancelled too, and resume in the next round.
    const cancelled = benches.filter(({ isRunning }) => isReplacing && isRunning)
    const due = [...affected, ...cancelled]
    for (const { project } of due) stale.add(project)
    if (isReplacing) void vitest.cancelCurrentRun('keyboard-input')
    scheduleRerun(
      vitest,
      file,
      due.map(({ moduleId }) => moduleId),
    )
  }

  vite.watcher.add(benches.flatMap(({ foreignFiles }) => [...foreignFiles]))
  vite.watcher.on('change', onChange).on('add', onChange)
  vitest.onFilterWatchedSpecification(
    (spec) => stale.size === 0 || stale.has(spec.project) || !benchOf(spec),
  )
  return {
    onTestRunStart(specs) {
      stale.clear()
      for (const bench of benches) bench.isRunning = specs.some((spec) => benchOf(spec) === bench)
    },
    onTestModuleEnd(module) {
      const bench = benchOf(module)
      const report = fileReportOf(module.meta())
      if (bench) bench.isRunning = false
      if (!bench || !report?.hasCases) return
      bench.hasFailedToLoad = !report.foreignCode
      vite.watcher.add(report.foreignCode ?? [])
      for (const file of report.foreignCode ?? []) bench.foreignFiles.add(withSlashes(file))
    },
  }
}

export function withSlashes(path: string): string {
  return path.replaceAll('\\', '/')
}
