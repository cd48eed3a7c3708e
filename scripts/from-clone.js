// The plugin, for this repository's own config. The build starts about two seconds sooner than the
// source, so it runs while it matches the source. Watch mode always runs the source, to see edits.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isBuildCurrent } from './source-hash.js'

const ROOT = join(import.meta.dirname, '..')
const SOURCE_ALIASES = [
  { find: /^memtrial$/, replacement: join(ROOT, 'index.ts') },
  { find: 'memtrial/vitest', replacement: join(ROOT, 'plugin/worker/index.ts') },
  { find: 'memtrial/conformance', replacement: join(ROOT, 'src/adapter/conformance/index.ts') },
]

async function importSource() {
  const { createJiti } = await import('jiti')
  return createJiti(import.meta.url).import(join(ROOT, 'index.ts'))
}

export async function memtrial(options) {
  const isCurrent = isBuildCurrent()
  const build = pathToFileURL(join(ROOT, 'dist', 'index.js')).href
  const plugin = (await (isCurrent ? import(build) : importSource())).memtrial(options)
  let reporters
  return {
    ...plugin,
    config(config) {
      reporters = config.test?.reporters
      return plugin.config(config)
    },
    // Only here is it settled whether Vitest watches.
    async configureVitest(context) {
      const { config, vite } = context.vitest
      if (isCurrent && !config.watch) return plugin.configureVitest(context)
      // The bench files' projects inherit these.
      vite.config.resolve.alias.push(...SOURCE_ALIASES)
      const fromSource = (await importSource()).memtrial(options)
      fromSource.config({ test: { reporters } })
      return fromSource.configureVitest(context)
    },
  }
}
