// A door to the plugin for a folder with no config or bench files. Vitest does the running.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative } from 'node:path'
import type { Command } from 'commander'
import fastGlob from 'fast-glob'
import type { CliOptions, Vite } from 'vitest/node'
import { memtrial } from '../../plugin/main/plugin.ts'
import { peerVersion } from '../../src/adapter/require.ts'
import {
  findBenchFiles,
  loadViteConfig,
  PLUGIN_NAME,
  TEMPORARY_BENCH_FILE,
} from '../../src/config/project.ts'
import type { Config } from '../../src/config/settings.ts'
import { NO_CACHES } from '../../src/config/vite.ts'
import { UserError } from '../../src/support/errors.ts'
import { builtInBenchmarkNames, codeExtension, codeRoot } from '../../src/support/package.ts'
import { suggest } from '../../src/support/parse-options.ts'
import { type AdapterFlags, addSettingFlags, loadWithFlags } from '../flags.ts'

interface Flags extends AdapterFlags {
  testNamePattern?: string
  ui?: boolean
  shard?: string
  mergeReports?: string
}

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run benchmarks in any folder, with or without a config')
    .argument('[benchmarks...]', 'such as generated or locomo')
  addSettingFlags(command)
    .option('--thresholds <list>', 'the gate, such as factRecall=0.3')
    .option('--baseline <file>', 'gate against this baseline')
    .option('--out <folder>', 'the results folder')
    .option('--run <name>', "the run's name")
    .option('-t, --test-name-pattern <pattern>', "a category, a tag, or a pattern for cases' names")
    .option('--ui', "browse the questions in Vitest's UI, and rerun on changes")
    .option('--shard <index/count>', 'run a share, and write its blob to <out>/shards')
    .option('--merge-reports <folder>', "merge the shards' blobs and gate, in place of a run")
    .action(run)
}

async function run(names: string[], flags: Flags): Promise<void> {
  if (names.length === 0 && !flags.mergeReports) {
    throw new UserError(`Name a benchmark: ${builtInBenchmarkNames().join(', ')}.`)
  }
  if (flags.ui) await requireUi()
  const config = await loadWithFlags(flags)
  const files = benchFilesOf(names, config)
  const { configFile, plugins } = await loadViteConfig()
  const hasPlugin = plugins.some(({ name }) => name === PLUGIN_NAME)
  const { startVitest } = await import('vitest/node')
  const vitest = await startVitest(
    'test',
    flags.mergeReports ? [] : files,
    {
      config: configFile ?? false,
      provide: { memtrialOverrides: config.overrides },
      ...NO_CACHES,
      ...vitestFlags(flags, names, config),
    },
    { plugins: [hasPlugin ? [] : memtrial(), including(files, config)] },
  )
  // Vitest ends the process itself when the user quits.
  if (vitest.shouldKeepServer()) await new Promise(() => {})
}

function vitestFlags(flags: Flags, names: string[], config: Config): CliOptions {
  const { testNamePattern, ui = false, shard, mergeReports } = flags
  const common = { testNamePattern, ui, watch: ui, mergeReports }
  if (!shard) return common
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? []
  if (index < 1 || index > count || ui) {
    throw new UserError('--shard takes a share such as 1/4, and does not go with --ui.')
  }
  const outputFile = join(config.settingsOf().out, 'shards', `${names.join('-')}-${index}.json`)
  return { ...common, shard, reporter: ['blob'], outputFile } as CliOptions
}

/** The project's bench file for each name, or else a temporary one. Paths are from its root. */
function benchFilesOf(names: string[], config: Config): string[] {
  const own = findBenchFiles(config)
  const known = [...new Set([...builtInBenchmarkNames(), ...own.map((file) => file.benchmark)])]
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'memtrial-')))
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  const worker = JSON.stringify(join(codeRoot, 'plugin', 'worker', `index${codeExtension}`))
  return names.map((name) => {
    if (!known.includes(name))
      throw new UserError(`There is no benchmark "${name}". ${suggest(name, known)}`)
    const found = own.find(({ benchmark }) => benchmark === name)
    if (found) return found.path
    const path = join(folder, name + TEMPORARY_BENCH_FILE)
    writeFileSync(
      path,
      `import { describeBenchmark } from ${worker}\nawait describeBenchmark('${name}')\n`,
    )
    return relative(config.root, path).replaceAll('\\', '/')
  })
}

/** Adds the files to the plugin's own, whether it is the config's or ours. */
function including(files: string[], config: Config): Vite.Plugin {
  const paths = [...findBenchFiles(config).map(({ path }) => path), ...files]
  return {
    name: 'memtrial:run',
    configResolved({ plugins }) {
      const { options } = plugins.find(({ name }) => name === PLUGIN_NAME)?.api ?? {}
      options.include = paths.map(fastGlob.escapePath)
    },
  }
}

/** Vitest would offer to install it into the current folder, or exit as a failed gate does. */
async function requireUi(): Promise<void> {
  if (await peerVersion('@vitest/ui')) return
  const { version } = await import('vitest/node')
  throw new UserError(`--ui needs @vitest/ui@${version}. Install it in the same way as memtrial.`)
}
