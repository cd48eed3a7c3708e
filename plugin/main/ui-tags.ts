import type { Reporter, Vitest } from 'vitest/node'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import type { BenchFile } from '../../src/config/project.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { fileReportOf } from '../channel.ts'

/**
 * The UI's search box knows only the tags in the config, which a page reads as it opens. So the
 * built-in categories are declared at once, and a data set's own as soon as it has loaded.
 */
export async function offerTags(vitest: Vitest, files: BenchFile[]): Promise<Reporter> {
  function declare(names: readonly string[]): void {
    for (const config of [vitest.config, vitest.getRootProject().config]) {
      const missing = names.filter((name) => !config.tags.some((tag) => tag.name === name))
      config.tags = [...config.tags, ...missing.map((name) => ({ name }))]
    }
  }

  for (const name of builtInBenchmarkNames()) {
    if (!files.some(({ benchmark }) => benchmark === name)) continue
    const { categories, aliases = {} } = await loadBuiltInBenchmark(name)
    declare([...categories, ...Object.keys(aliases)])
  }
  return {
    onTestModuleCollected(module) {
      const { groups = [], aliases = [] } = fileReportOf(module.meta()) ?? {}
      declare([...groups, ...aliases])
    },
  }
}
