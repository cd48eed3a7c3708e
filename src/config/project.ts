import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import fastGlob from 'fast-glob'
import type { Vite } from 'vitest/node'
import { messageOf, UserError } from '../support/errors.ts'
import type { MemtrialOptions, Overrides, Settings } from './schema.ts'
import { type Config, checkNames, createConfig, type Sources } from './settings.ts'
import { loadEnvFile } from './variables.ts'

export const PLUGIN_NAME = 'memtrial'

/** What `memtrial init` writes where a project already has a Vitest config. */
export const SEPARATE_CONFIG = 'vitest.memtrial.config.mts'

/** How the bench files end that `memtrial run` writes to a temporary folder. */
export const TEMPORARY_BENCH_FILE = '.memtrial-run.eval.mjs'

/** Reads `.env` and refuses misspelt names, once for a command. */
export function openConfig(sources: Sources, benchFiles: BenchFile[]): Config {
  loadEnvFile(sources)
  checkNames(
    sources,
    benchFiles.map(({ benchmark }) => benchmark),
  )
  return createConfig(sources)
}

/** Outside Vitest: the plugin's options in this folder's Vitest config, and the environment. */
export async function loadConfig(overrides?: Overrides): Promise<Config> {
  const { root, plugins } = await loadViteConfig()
  const options: MemtrialOptions =
    plugins.find(({ name }) => name === PLUGIN_NAME)?.api?.options ?? {}
  const sources = { root, options, env: process.env, overrides }
  return openConfig(sources, findBenchFiles(sources))
}

let viteConfig: Promise<Vite.ResolvedConfig> | undefined

/** This folder's, read once for a command. */
export function loadViteConfig(): Promise<Vite.ResolvedConfig> {
  viteConfig ??= resolveViteConfig().catch((cause) => {
    throw new UserError(`The Vitest config failed to load: ${messageOf(cause)}`, { cause })
  })
  return viteConfig
}

async function resolveViteConfig(): Promise<Vite.ResolvedConfig> {
  // Configs leave out plugins by this variable, which a run sets.
  process.env.VITEST ??= 'true'
  const { resolveConfig } = await import('vitest/node')
  const config = existsSync(SEPARATE_CONFIG) ? SEPARATE_CONFIG : undefined
  const resolved: object = await resolveConfig({ watch: false, config }, { logLevel: 'silent' })
  // Vitest 4 wraps it, and Vitest 5 does not.
  return ('viteConfig' in resolved ? resolved.viteConfig : resolved) as Vite.ResolvedConfig
}

export async function loadSettings(benchmark?: string): Promise<Settings> {
  return (await loadConfig()).settingsOf(benchmark)
}

const DEFAULT_INCLUDE = ['benches/**/*.eval.{ts,mts,js,mjs}']

export interface BenchFile {
  /** Relative to the project's folder, with forward slashes. */
  path: string
  /** The file's name up to the first dot. */
  benchmark: string
}

export function findBenchFiles({ root, options }: Pick<Sources, 'root' | 'options'>): BenchFile[] {
  return fastGlob
    .sync(options.include ?? DEFAULT_INCLUDE, {
      cwd: root,
      ignore: ['**/node_modules/**'],
    })
    .sort()
    .map((path) => ({ path, benchmark: basename(path).replace(/\..*/, '') }))
}
