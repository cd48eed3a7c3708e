import { resolve } from 'node:path'
import type { Plugin } from 'vitest/config'
import type { Reporter, Vitest } from 'vitest/node'
import { fileReportOf } from '../channel.ts'

export interface Watched {
  /** The bench file. */
  path: string
  /** Its adapter's file, unless that is an installed one. */
  adapterFile?: string
}

/** A bench file does not import its adapter, so watch mode is told of the link. */
export function watchAdapters({ config }: Vitest, benches: Watched[]): Plugin {
  const adapters = new Map(
    benches.map(({ path, adapterFile }) => [withSlashes(resolve(config.root, path)), adapterFile]),
  )
  return {
    name: 'memtrial:watch-adapter',
    transform(code, id) {
      const file = adapters.get(id)
      if (!config.watch || !file || file.endsWith('.py')) return undefined
      return {
        code: `${code}\nexport const memtrialAdapter = () => import(${JSON.stringify(withSlashes(file))})\n`,
        map: null,
      }
    },
  }
}

/** Reruns a bench file for the code that Vite knows nothing of, such as Python's imports. */
export function watchForeignCode(vitest: Vitest, benches: Watched[]): Reporter {
  const { config, vite } = vitest
  const benchesByFile = new Map<string, Set<string>>()
  // An adapter that fails to load cannot say what it imports, and any Python file may mend it.
  const unloaded = new Set<string>()

  function watch(files: string[], bench: string): void {
    vite.watcher.add(files)
    for (const file of files.map(withSlashes)) {
      benchesByFile.set(file, new Set(benchesByFile.get(file)).add(bench))
    }
  }

  function testsToRun(file: string): string[] | undefined {
    const tests = [...(benchesByFile.get(file) ?? []), ...(file.endsWith('.py') ? unloaded : [])]
    return tests.length > 0 ? tests : undefined
  }

  config.watchTriggerPatterns = [
    ...(config.watchTriggerPatterns ?? []),
    { pattern: /./, testsToRun },
  ]
  for (const { path, adapterFile } of benches) {
    if (adapterFile?.endsWith('.py')) watch([adapterFile], path)
  }
  return {
    onTestModuleEnd(module) {
      const report = fileReportOf(module.meta())
      if (!report?.hasCases) return
      watch(report.foreignCode ?? [], module.moduleId)
      if (report.foreignCode) unloaded.delete(module.moduleId)
      else unloaded.add(module.moduleId)
    },
  }
}

export function withSlashes(path: string): string {
  return path.replaceAll('\\', '/')
}
