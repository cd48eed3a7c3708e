// Makes memtrial a part of the repository, so that a fresh clone of it can run the workflow.
import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { UserError } from '../../src/support/errors.ts'
import { packageRoot } from '../../src/support/package.ts'
import { MCP_SDK, type Plan, TARBALL } from './plan.ts'
import { textOf } from './repository.ts'

type Report = (action: string, what: string) => void

/** Adds the lines that .gitignore lacks. Most such files ignore *.tgz, which memtrial's must not be. */
export function updateGitignore(report: Report): void {
  const text = textOf('.gitignore')
  const wanted: [RegExp, string][] = [
    [/^(?:\*\*\/|\/)?node_modules\/?\s*$/m, 'node_modules/'],
    [/^\/?\*?\.env\*?\s*$/m, '.env'],
    [/^!memtrial-/m, '!memtrial-*.tgz'],
  ]
  const missing = wanted.filter(([pattern]) => !pattern.test(text)).map(([, line]) => line)
  if (missing.length === 0) return
  const start = text === '' || text.endsWith('\n') ? '' : '\n'
  appendFileSync('.gitignore', `${start}${missing.join('\n')}\n`)
  report(text === '' ? 'created' : 'added to', `.gitignore: ${missing.join(' ')}`)
}

/** It is on no registry, so the repository gets a copy, unless it has memtrial or `--from` is given. */
export function installMemtrial({ node, source, adapter }: Plan, report: Report): void {
  if (node && isInstalled('memtrial')) return
  if (source.endsWith(TARBALL) && !existsSync(TARBALL)) {
    mkdirSync(dirname(TARBALL), { recursive: true })
    execute(`npm pack "${packageRoot}" --pack-destination ${dirname(TARBALL)}`)
    report('created', TARBALL)
  }
  if (!node) return
  const peers = [
    ...(isInstalled('vitest') ? [] : ['vitest@4']),
    ...(adapter === 'mcp' ? [MCP_SDK] : []),
  ]
  const spec = source.startsWith('.') ? `file:${source}` : source
  const command = [node.add, `"memtrial@${spec}"`, ...peers].join(' ')
  report('running', command)
  execute(command)
}

function isInstalled(name: string): boolean {
  const { dependencies, devDependencies } = JSON.parse(textOf('package.json'))
  return name in { ...dependencies, ...devDependencies } || hasInModules(name, process.cwd())
}

/** Not by `require.resolve`, which also looks where a global memtrial may be. */
function hasInModules(name: string, folder: string): boolean {
  if (existsSync(join(folder, 'node_modules', name))) return true
  return dirname(folder) !== folder && hasInModules(name, dirname(folder))
}

/** Through the shell, since package managers are scripts on Windows. */
function execute(command: string): void {
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8' })
  if (status === 0) return
  throw new UserError(`${stdout}${stderr}\n\`${command}\` failed. Mend that, and run init again.`)
}
