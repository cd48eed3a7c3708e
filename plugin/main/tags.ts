import type { Reporter, Vitest } from 'vitest/node'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import type { BenchFile } from '../../src/config/project.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { fileReportOf } from '../channel.ts'
import { matchesTag, tagsInFilter } from '../filters.ts'

/**
 * A data set's tags are not known yet, so those that the filter asks for are declared, in every
 * project. Gives those that the config does not have, which the benchmarks must answer for.
 */
export function declareFilterTags({ config, projects }: Vitest): string[] {
  const asked = tagsInFilter(config.tagsFilter)
  const unknown = missingFrom(config, asked)
  declareTags([config, ...projects.map((project) => project.config)], asked)
  return unknown
}

/**
 * The UI's search box knows only the tags in the config, which a page reads as it opens. So the
 * built-in categories are declared at once, and a data set's own as soon as it has loaded.
 */
export async function offerTags(vitest: Vitest, files: BenchFile[]): Promise<Reporter> {
  const configs = [vitest.config, vitest.getRootProject().config]
  for (const name of builtInBenchmarkNames()) {
    if (!files.some(({ benchmark }) => benchmark === name)) continue
    const { categories, aliases = {} } = await loadBuiltInBenchmark(name)
    declareTags(configs, [...categories, ...Object.keys(aliases)])
  }
  return {
    onTestModuleCollected(module) {
      const { groups = [], aliases = [] } = fileReportOf(module.meta()) ?? {}
      declareTags(configs, [...groups, ...aliases])
    },
  }
}

function declareTags(configs: Vitest['config'][], names: string[]): void {
  for (const config of configs) {
    config.tags = [...config.tags, ...missingFrom(config, names).map((name) => ({ name }))]
  }
}

function missingFrom({ tags }: Vitest['config'], patterns: string[]): string[] {
  const declared = tags.map(({ name }) => name)
  return patterns.filter((pattern) => !matchesTag(pattern, declared))
}
