import { existsSync, lstatSync, readdirSync } from 'node:fs'
import { posix } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { SEPARATE_CONFIG } from '../../src/config/project.ts'
import { writeUserFile } from '../../src/support/disk.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { addAdapterFlags } from '../flags.ts'
import { installMemtrial, updateGitignore } from '../init/install.ts'
import {
  type Gate,
  type InitFlags,
  npxPrefix,
  type Plan,
  planInit,
  runCommand,
} from '../init/plan.ts'
import { template, workflowOf } from '../init/workflow.ts'

/** GitHub's limit for a matrix. */
const MAX_SHARDS = 256

export function register(program: Command): void {
  const command = program
    .command('init')
    .description(
      'add a starter adapter and a pull-request workflow, and in a Node project a config',
    )
    .option('--benchmark <names>', 'set up and gate only these, as a comma list', (list) =>
      list.split(','),
    )
    .option('--shards <count>', "split the workflow's run over this many jobs", toShards)
    .option('--from <package>', 'install memtrial from here, such as git+<URL>, not from a copy')
    .option('--python', 'write the starter adapter in Python')
    .option('-a, --adapter <adapter>', 'use this adapter, and write no starter')
  addAdapterFlags(command).action(async (flags: InitFlags) => {
    const plan = await planInit(flags)
    const report = (action: string, what: string): void =>
      console.log(`  ${action.padEnd(8)}  ${what}`)
    for (const [path, content] of Object.entries(filesOf(plan))) {
      const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined
      if (!exists) writeUserFile(path, content)
      report(exists ? 'kept' : 'created', path)
    }
    updateGitignore(report)
    installMemtrial(plan, report)
    console.log(`\n${[...nextSteps(plan), ...licenceNotes(plan)].join('\n')}`)
  })
}

function toShards(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SHARDS) return Number(text)
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_SHARDS}.`)
}

/** By path, with forward slashes. */
function filesOf(plan: Plan): Record<string, string> {
  const { config, starter, benchmarks, prefix } = plan
  const benchFiles = benchmarks.map((name) => [
    `benches/${name}/${name}.eval.ts`,
    `import { describeBenchmark } from 'memtrial/vitest'\n\nawait describeBenchmark('${name}')\n`,
  ])
  const workflow = posix.relative(`/${prefix}`, '/.github/workflows/memtrial.yml')
  return {
    ...(starter && { [`benches/${starter}`]: template(starter) }),
    ...(config && { [config]: configOf(plan), ...Object.fromEntries(benchFiles) }),
    '.env.example': template('env.example'),
    // Run folders quote the data sets, most of which may not be passed on. A results folder that
    // is already there may be the user's own.
    ...(!hasOwnResults() && { 'results/.gitignore': '*\n' }),
    [workflow]: workflowOf(plan),
  }
}

function hasOwnResults(): boolean {
  if (!existsSync('results')) return false
  return readdirSync('results').some((name) => !builtInBenchmarkNames().includes(name))
}

function configOf({ adapter, command, adapterOptions, gates }: Plan): string {
  const text = (value: string): string => `'${value.replace(/[\\']/g, '\\$&')}'`
  const choice = command
    ? `{ name: ${text(adapter)}, options: { command: ${text(command)} } }`
    : text(adapter)
  const gateLine = ({ benchmark, metric, limit, isSampled }: Gate): string => {
    const split = isSampled ? '' : `split: '${benchmark.defaultSplit}', `
    return `        ${benchmark.name}: { ${split}thresholds: { ${metric}: ${limit} } },\n`
  }
  const config = template('vitest.config.mts')
    .replace(
      "'./benches/my-memory.ts',",
      () => `${choice},${adapterOptions ? '\n      adapterOptions,' : ''}`,
    )
    .replace(/ +\/\/ One line for each gate\n/, gates.map(gateLine).join(''))
  if (!adapterOptions) return config
  const file = text(`./${posix.normalize(adapterOptions)}`)
  return config.replace(
    '\n\n',
    () => `\nimport adapterOptions from ${file} with { type: 'json' }\n\n`,
  )
}

function nextSteps(plan: Plan): string[] {
  const { node, config, starter, gates } = plan
  // Whoever came by npx has no global install.
  const npx = process.env.npm_command === 'exec' ? npxPrefix(plan) : ''
  const memtrial = node ? `${node.exec} memtrial` : `${npx}memtrial`
  const sampled = config ? `split: 'sample' from ${config}` : 'its SPLIT line from the workflow'
  const steps = [
    npx + runCommand(plan),
    ...(starter ? [`Connect your memory system in benches/${starter}.`] : []),
    ...(gates.some(({ isSampled }) => isSampled)
      ? [`For a real data set, remove ${sampled}.`]
      : []),
    `Write a baseline with: ${memtrial} baseline <run folder>`,
    'Commit these files. The workflow then gates every pull request.',
  ]
  const merging = `Your own Vitest config is untouched, and its plugins and aliases apply. To do without --config, move the memtrial plugin there and delete ${config}.`
  return [
    'Next:',
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    ...(config === SEPARATE_CONFIG ? ['', merging] : []),
  ]
}

function licenceNotes({ restricted }: Plan): string[] {
  if (restricted.length === 0) return []
  const heading =
    'Check these licences before you use the real data at work. The samples are free to use.'
  return ['', heading, ...restricted.map(({ name, licence }) => `  ${name}: ${licence}`)]
}
