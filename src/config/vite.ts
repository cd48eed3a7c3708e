// An adapter imports the project's code by the same names as the project's tests do, in a run and in
// a command alike. It takes the Vite config for that, but not the tests' own set-up.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ViteUserConfig } from 'vitest/config'
import type { Vite, Vitest } from 'vitest/node'
import { messageOf, UserError } from '../support/errors.ts'
import { codeExtension, codeRoot, type ImportModule, packageRoot } from '../support/package.ts'
import { loadViteConfig, PLUGIN_NAME, SEPARATE_CONFIG } from './project.ts'

const SHARED_KEYS = ['resolve', 'define', 'esbuild', 'oxc', 'ssr', 'json', 'assetsInclude'] as const
const OWN_CONFIGS = ['vitest', 'vite'].flatMap((tool) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
)
const OWN_CODE = new RegExp(`^${codeRoot.replaceAll('\\', '/').replace(/[^\w/]/g, '\\$&')}/`)

/** Vitest's caches would make a node_modules folder in a Python or Go project. */
export const NO_CACHES = { cache: false, fsModuleCache: false } as const

/** For a folder where memtrial is not installed. It is asked only when Vite has found nothing. */
const findOurselves: Vite.Plugin = {
  name: 'memtrial:self',
  enforce: 'post',
  resolveId: (id) => (id === 'memtrial' ? join(codeRoot, `index${codeExtension}`) : undefined),
}

/** The project's part of a Vitest project, with `own` merged over it. */
export async function withProjectConfig(
  { configFile, resolve }: Vite.ResolvedConfig,
  own: object,
): Promise<ViteUserConfig> {
  const { mergeConfig } = await importVite()
  // A plugin keeps state for one server, so each project needs new ones.
  const configs = await Promise.all(configFilesOf(configFile).map(readConfig))
  const plugins = await Promise.all(configs.map((config) => flatten(config.plugins)))
  const isTaken = (name: string, index: number): boolean =>
    plugins.slice(0, index).some((earlier) => earlier.some((plugin) => plugin.name === name))
  const foreign = plugins.flatMap((list, index) =>
    list.filter(({ name }) => name !== PLUGIN_NAME && !isTaken(name, index)),
  )
  const parts = [
    ...configs.map(sharedPartOf),
    {
      // A plugin or a flag may have added to these.
      resolve: { alias: resolve.alias, tsconfigPaths: Object(resolve).tsconfigPaths || undefined },
      plugins: [...foreign, findOurselves],
      // Vitest would transform a linked or self-imported build, file by file.
      test: { server: { deps: { external: codeExtension === '.js' ? [OWN_CODE] : [] } } },
    },
    own,
  ]
  return parts.reduce((merged, part) => mergeConfig(merged, part), {})
}

/** The config that `init` writes beside a project's own leaves aliases and plugins to that one. */
function configFilesOf(configFile: string | undefined): string[] {
  if (!configFile) return []
  if (basename(configFile) !== SEPARATE_CONFIG) return [configFile]
  const own = OWN_CONFIGS.map((name) => join(dirname(configFile), name)).find(existsSync)
  return own ? [own, configFile] : [configFile]
}

async function readConfig(file: string): Promise<ViteUserConfig> {
  const { loadConfigFromFile } = await importVite()
  try {
    const env = { command: 'serve', mode: 'test' } as const
    return (await loadConfigFromFile(env, file, dirname(file), 'silent'))?.config ?? {}
  } catch (cause) {
    throw new UserError(`${file} failed to load: ${messageOf(cause)}`, { cause })
  }
}

function sharedPartOf(config: ViteUserConfig): object {
  const { alias, server } = config.test ?? {}
  return {
    ...Object.fromEntries(SHARED_KEYS.map((key) => [key, config[key]])),
    test: { alias, server },
  }
}

async function flatten(option: Vite.PluginOption): Promise<Vite.Plugin[]> {
  const settled = await option
  if (Array.isArray(settled)) return (await Promise.all(settled.map(flatten))).flat()
  return settled ? [settled as Vite.Plugin] : []
}

/** Vitest's own Vite, which a strict package manager lets only Vitest see. */
function importVite(): Promise<typeof Vite> {
  const vitest = createRequire(join(packageRoot, 'package.json')).resolve('vitest/package.json')
  return import(/* @vite-ignore */ pathToFileURL(createRequire(vitest).resolve('vite')).href)
}

let importer: Promise<Vitest> | undefined

/** Imports a user's file for a command, as a run would. It needs the command to end by `exit`. */
export const importFromProject: ImportModule = async (path) => {
  importer ??= startImporter()
  return (await importer).import(path)
}

async function startImporter(): Promise<Vitest> {
  const { createVitest } = await import('vitest/node')
  const resolved = await loadViteConfig()
  const config = await withProjectConfig(resolved, { logLevel: 'silent' })
  return createVitest(
    'test',
    { root: resolved.root, config: false, watch: false, ...NO_CACHES },
    config,
  )
}
