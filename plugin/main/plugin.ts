import type { Plugin } from 'vitest/config'
import { PLUGIN_NAME } from '../../src/config/project.ts'
import type { MemtrialOptions } from '../../src/config/schema.ts'
import { hasReporterFlag, widenProjectFilter } from '../vitest-internals.ts'

// The config is loaded anew for each project that extends it, and only one of them should act.
const TAKEN = Symbol.for('memtrial.taken')

/** Runs the bench files, scores and gates them, and leaves the project's own tests alone. */
export function memtrial(options: MemtrialOptions = {}): Plugin {
  let hasOwnReporters = false
  let host = PLUGIN_NAME
  const configureVitest: Plugin['configureVitest'] = async (context) => {
    const { config } = context.vitest
    if (TAKEN in config) return
    Object.defineProperty(config, TAKEN, { value: true })
    // An adapter imports this package too, and should not wait for Vitest's own code.
    const { awaitCommand } = await import('./command.ts')
    awaitCommand(context, options, hasOwnReporters || hasReporterFlag(context.vitest))
  }
  return {
    name: PLUGIN_NAME,
    api: { options },
    config(viteConfig) {
      const { test = {} } = viteConfig
      hasOwnReporters = [test.reporters ?? []].flat().length > 0
      if (!test.projects) host = (typeof test.name === 'object' ? test.name.label : test.name) ?? ''
      widenProjectFilter(viteConfig, 'test', host)
      if (!test.projects) return undefined
      // With projects, Vitest configures only those, so the plugin needs one of its own.
      const plugins = [{ name: PLUGIN_NAME, configureVitest }]
      return {
        test: {
          projects: [
            { extends: false, plugins, test: { name: PLUGIN_NAME, include: [] } } as object,
          ],
        },
      }
    },
    configureServer: {
      order: 'pre',
      handler: ({ config }) => widenProjectFilter(config, '_vitest', host),
    },
    configureVitest,
  }
}
