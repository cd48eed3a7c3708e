// What `init` will set up, from its flags and the repository.
import { existsSync, readdirSync } from 'node:fs'
import { loadBuiltInBenchmark } from '../../src/benchmark/load.ts'
import { SEPARATE_CONFIG } from '../../src/config/project.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { UserError } from '../../src/support/errors.ts'
import { builtInBenchmarkNames, packageVersion } from '../../src/support/package.ts'
import type { AdapterFlags } from '../flags.ts'
import { inspectRepository, type Repository, textOf } from './repository.ts'

const CONFIG_FILE = /^(?:vitest|vite)\.config\.[cm]?[jt]s$/
const RESTRICTED = /non-commercial|all rights reserved/i
/** Limits that the starters meet. MemConflict marks no evidence, so it has no recall. */
const FIRST_GATES: Record<string, Pick<Gate, 'metric' | 'limit'>> = {
  generated: { metric: 'factRecall', limit: 0.25 },
  memconflict: { metric: 'contextTokens', limit: 4000 },
}
const STARTERS = {
  typescript: { file: 'my-memory.ts', adapter: './benches/my-memory.ts' },
  python: { file: 'my_memory.py', adapter: './benches/my_memory.py' },
  go: { file: 'server/main.go', adapter: 'http', command: 'go run ./benches/server' },
}

export const TARBALL = `benches/memtrial-${packageVersion}.tgz`
export const MCP_SDK = '@modelcontextprotocol/sdk'

export interface InitFlags extends AdapterFlags {
  python?: boolean
  benchmark?: string[]
  shards?: number
  from?: string
}

/** A benchmark that the workflow runs, with a first gate that needs no key. */
export interface Gate {
  benchmark: Benchmark
  metric: string
  limit: number
  /** Its data is a download, so it starts on the bundled sample. */
  isSampled: boolean
}

export interface Plan extends Repository, AdapterFlags {
  adapter: string
  /** The template that becomes the adapter, unless the flags name one. */
  starter?: string
  /** Those that get a bench file. */
  benchmarks: string[]
  gates: Gate[]
  /** Those whose data may not be used freely. */
  restricted: { name: string; licence: string }[]
  shards: number
  /** What a package manager installs memtrial from. */
  source: string
  /** The Vitest config, in a Node project. */
  config?: string
}

export async function planInit(flags: InitFlags): Promise<Plan> {
  const repository = await inspectRepository()
  const { adapterOptions, benchmark, shards = 1, from } = flags
  if (adapterOptions && !existsSync(adapterOptions)) {
    throw new UserError('For init, --adapter-options names a JSON file, which you commit.')
  }
  // Without bench files, only the gated ones are set up.
  const names = benchmark ?? (repository.node ? builtInBenchmarkNames() : ['generated'])
  const chosen: Benchmark[] = []
  for (const name of names) chosen.push(await loadBuiltInBenchmark(name))
  return {
    ...repository,
    ...chooseAdapter(flags, repository),
    adapterOptions: adapterOptions?.replaceAll('\\', '/'),
    benchmarks: names,
    gates: chosen.filter(({ name }) => benchmark || name === 'generated').map(gateOf),
    restricted: chosen.flatMap(restrictionOf),
    shards,
    source: from ?? `./${TARBALL}`,
    config: repository.node && chooseConfig(),
  }
}

function chooseAdapter(
  { adapter, command, python }: InitFlags,
  repository: Repository,
): Pick<Plan, 'adapter' | 'command' | 'starter'> {
  if (adapter || command) return { adapter: adapter ?? 'http', command }
  const { file, ...rest } = STARTERS[python ? 'python' : languageOf(repository)]
  return { ...rest, starter: file }
}

function languageOf({ node, python, hasGo }: Repository): keyof typeof STARTERS {
  if (node) return 'typescript'
  if (hasGo) return 'go'
  return python ? 'python' : 'typescript'
}

function restrictionOf({ name, splits, defaultSplit }: Benchmark): Plan['restricted'] {
  const file = splits[defaultSplit]?.find(({ licence }) => RESTRICTED.test(licence))
  return file ? [{ name, licence: file.licence }] : []
}

function gateOf(benchmark: Benchmark): Gate {
  const first = FIRST_GATES[benchmark.name] ?? { metric: 'textRecall', limit: 0.4 }
  return { benchmark, ...first, isSampled: benchmark.name !== 'generated' }
}

/** A project's own config is never edited or shadowed. */
function chooseConfig(): string {
  const existing = readdirSync('.').filter((name) => CONFIG_FILE.test(name))
  const withPlugin = existing.find((name) => /\bmemtrial\(/.test(textOf(name)))
  if (existing.length > 0) return withPlugin ?? SEPARATE_CONFIG
  const isModule = /"type"\s*:\s*"module"/.test(textOf('package.json'))
  return isModule ? 'vitest.config.ts' : 'vitest.config.mts'
}

/** The command that runs the gated benchmarks. Without a config, flags name the adapter. */
export function runCommand(
  plan: Plan,
  names = plan.gates.map(({ benchmark }) => benchmark.name),
): string {
  const { node, config, adapter, command, adapterOptions } = plan
  if (node) {
    const configFlag = config === SEPARATE_CONFIG ? ['--config', config] : []
    return [node.exec, 'vitest run', ...configFlag, ...names.map((name) => `benches/${name}`)].join(
      ' ',
    )
  }
  return ['memtrial run', ...names, ...adapterFlags({ adapter, command, adapterOptions })].join(' ')
}

function adapterFlags({ adapter, command, adapterOptions }: AdapterFlags): string[] {
  const flags = {
    adapter: command && adapter === 'http' ? undefined : adapter,
    command,
    'adapter-options': adapterOptions,
  }
  return Object.entries(flags).flatMap(([name, value]) =>
    value ? `--${name} ${quote(value)}` : [],
  )
}

/** What fetches memtrial for one command, in a project without a package.json. */
export function npxPrefix({ node, source, adapter }: Plan): string {
  const packages = [source, ...(adapter === 'mcp' ? [MCP_SDK] : [])]
  return node ? '' : `npx --yes ${packages.map((name) => `--package ${quote(name)} `).join('')}`
}

function quote(word: string): string {
  return /^[\w@+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}
