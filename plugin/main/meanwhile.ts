// Work for the main process while it would only wait for the worker.
import type { Reporter } from 'vitest/node'
import type { ResultsOptions } from './results.ts'

// No hook tells when the worker has been spawned, and sooner would hold that up.
const SPAWN_MS = 30

/** Vite's first transform is slow, so it is done before the worker asks for it. */
export function transformMeanwhile(projects: Set<string>): Reporter {
  return {
    onTestRunStart(specifications) {
      const first = specifications.find(({ project }) => projects.has(project.name))
      const environment = first?.project.vite.environments.ssr
      if (!environment) return
      // The worker will meet the same error, and report it.
      const transform = () => environment.transformRequest(first.moduleId).catch(() => {})
      setTimeout(transform, SPAWN_MS).unref()
    },
  }
}

/** The results reporter, whose code loads beside the run and not before it. */
export function loadedMeanwhile(options: ResultsOptions): Reporter {
  let reporter: Reporter | undefined
  async function load(): Promise<Reporter> {
    const { createResultsReporter } = await import('./results.ts')
    reporter ??= createResultsReporter(options)
    return reporter
  }
  return {
    onTestModuleStart: () => void load(),
    onTestCaseResult: (test) => reporter?.onTestCaseResult?.(test),
    onTestRunEnd: async (...args) => (await load()).onTestRunEnd?.(...args),
  }
}
