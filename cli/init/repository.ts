// What kind of repository `init` is in, and the commands that work there.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { type Agent, detect, resolveCommand } from 'package-manager-detector'
import { readText } from '../../src/support/text-file.ts'

/** How a workflow gets each package manager. Node brings npm. */
const GET_AGENT: Partial<Record<Agent, (version?: string) => string>> = {
  pnpm: (version = localMajor('pnpm') ?? '10') => `npm install --global pnpm@${version}`,
  'pnpm@6': () => 'npm install --global pnpm@6',
  yarn: (version = '1') => `npm install --global yarn@${version}`,
  'yarn@berry': () => 'corepack enable',
  bun: (version = '1') => `npm install --global bun@${version}`,
}

export interface PackageManager {
  /** The workflow's commands that install the project. */
  install: string[]
  /** The start of a command that runs an installed program, such as `pnpm exec`. */
  exec: string
  /** The start of a command that adds development dependencies. */
  add: string
}

export interface Repository {
  /** From the top of the git repository to this folder, such as `packages/memory/`, or empty. */
  prefix: string
  /** Set where there is a package.json. */
  node?: PackageManager
  python?: { installer: 'uv' | 'pip'; install: string }
  hasGo: boolean
}

export async function inspectRepository(): Promise<Repository> {
  const git = spawnSync('git', ['rev-parse', '--show-prefix'], { encoding: 'utf8' })
  return {
    prefix: git.status === 0 ? git.stdout.trim() : '',
    node: existsSync('package.json') ? await findPackageManager() : undefined,
    python: findPython(),
    hasGo: existsSync('go.mod'),
  }
}

async function findPackageManager(): Promise<PackageManager> {
  const { agent = 'npm', name, version } = (await detect()) ?? {}
  const line = (command: 'frozen' | 'execute-local' | 'add', ...args: string[]): string => {
    const resolved = resolveCommand(agent, command, args)
    return [resolved?.command, ...(resolved?.args ?? [])].join(' ')
  }
  // At the root of a workspace, these two ask for a flag.
  const atRoot = [
    ...(name === 'pnpm' && existsSync('pnpm-workspace.yaml') ? ['--workspace-root'] : []),
    ...(agent === 'yarn' ? ['--ignore-workspace-root-check'] : []),
  ]
  return {
    install: [GET_AGENT[agent]?.(version) ?? [], line('frozen')].flat(),
    // The first Yarn's `exec` would take the program's flags for its own.
    exec: name === 'yarn' ? 'yarn' : line('execute-local'),
    add: line('add', '-D', ...atRoot),
  }
}

function localMajor(program: string): string | undefined {
  const { stdout } = spawnSync(`${program} --version`, { shell: true, encoding: 'utf8' })
  return /^\d+/.exec(stdout)?.[0]
}

function findPython(): Repository['python'] {
  const project = textOf('pyproject.toml')
  if (existsSync('uv.lock')) return { installer: 'uv', install: 'uv sync --locked' }
  if (/^\[tool\.uv\b|uv_build/m.test(project)) return { installer: 'uv', install: 'uv sync' }
  const isPackage = /^\[(?:project|build-system)\]/m.test(project) || existsSync('setup.py')
  const targets = [
    ...(existsSync('requirements.txt') ? ['--requirement requirements.txt'] : []),
    ...(isPackage ? ['--editable .'] : []),
  ]
  if (targets.length === 0) return undefined
  return { installer: 'pip', install: `pip install ${targets.join(' ')}` }
}

export function textOf(path: string): string {
  return existsSync(path) ? readText(path) : ''
}
