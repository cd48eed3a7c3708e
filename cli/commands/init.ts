import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { SEPARATE_CONFIG } from '../../src/config/project.ts'
import { writeUserFile } from '../../src/support/disk.ts'
import { builtInBenchmarkNames, packageRoot } from '../../src/support/package.ts'

export function register(program: Command): void {
  program
    .command('init')
    .description(
      'add a config, bench files, a starter adapter and a pull-request workflow; overwrites nothing',
    )
    .option('--python', 'write the starter adapter in Python')
    .action(({ python }: { python?: boolean }) => {
      const plan = scaffold(python ? 'python' : 'typescript')
      for (const [path, content] of Object.entries(plan.files)) {
        const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined
        if (!exists) writeUserFile(path, content)
        console.log(`  ${exists ? 'kept   ' : 'created'}  ${path}`)
      }
      console.log(`\n${nextSteps(plan).join('\n')}`)
    })
}

function nextSteps({ adapter, config, configFlag }: Scaffold): string[] {
  const ignoresEnv =
    existsSync('.gitignore') && /^\/?\*?\.env/m.test(readFileSync('.gitignore', 'utf8'))
  const merging = `Your own Vitest config is untouched. To do without --config, move the memtrial plugin there and delete ${config}.`
  return [
    'Next:',
    `  1. npx vitest run${configFlag} benches/locomo`,
    `  2. Connect your memory system in ${adapter}, and try it with: npx memtrial check`,
    `  3. For real scores, remove split: 'sample' from ${config}, and put a key in .env.`,
    ...(ignoresEnv ? [] : ['     Add .env to your .gitignore first.']),
    ...(configFlag ? ['', merging] : []),
  ]
}

const CONFIG_FILE = /^(?:vitest|vite)\.config\.[cm]?[jt]s$/

interface Scaffold {
  /** By path, with forward slashes. */
  files: Record<string, string>
  adapter: string
  config: string
  /** What `vitest run` needs to find that config. */
  configFlag: string
}

/** The files that make the current folder ready to run benchmarks. */
function scaffold(language: 'typescript' | 'python'): Scaffold {
  const starter = language === 'python' ? 'my_memory.py' : 'my-memory.ts'
  const adapter = `benches/${starter}`
  const config = chooseConfig()
  const configFlag = config === SEPARATE_CONFIG ? ` --config ${config}` : ''
  const benchFiles = builtInBenchmarkNames().map((name) => [
    `benches/${name}/${name}.eval.ts`,
    `import { describeBenchmark } from 'memtrial/vitest'\n\nawait describeBenchmark('${name}')\n`,
  ])
  const files = {
    [config]: template('vitest.config.mts').replace('benches/my-memory.ts', adapter),
    [adapter]: template(starter),
    ...Object.fromEntries(benchFiles),
    '.env.example': template('env.example'),
    '.gitignore': 'node_modules/\n.env\n',
    // Run folders quote the data sets, most of which may not be passed on.
    'results/.gitignore': '*\n',
    '.github/workflows/memtrial.yml': template('memtrial.yml')
      .replaceAll('npx vitest run', `npx vitest run${configFlag}`)
      .replaceAll('vitest.config.ts', config),
  }
  // A results folder that is already there is the user's own.
  if (existsSync('results')) delete files['results/.gitignore']
  return { files, adapter, config, configFlag }
}

/** A project's own config is never edited or shadowed. */
function chooseConfig(): string {
  const existing = readdirSync('.').filter((name) => CONFIG_FILE.test(name))
  const withPlugin = existing.find((name) => /\bmemtrial\(/.test(readFileSync(name, 'utf8')))
  if (existing.length > 0) return withPlugin ?? SEPARATE_CONFIG
  const isModule =
    existsSync('package.json') && /"type"\s*:\s*"module"/.test(readFileSync('package.json', 'utf8'))
  return isModule ? 'vitest.config.ts' : 'vitest.config.mts'
}

function template(name: string): string {
  return readFileSync(join(packageRoot, 'templates', name), 'utf8')
}
