import { execFile } from 'node:child_process'
import { createHash } from 'node:crypto'
import { lstatSync, statSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import fastGlob from 'fast-glob'
import { declaredVariables, type LoadAdapterOptions } from '../../adapter/load.ts'
import type { AdapterEntry } from '../../config/adapters.ts'
import type { Settings } from '../../config/schema.ts'
import { readEnvFile } from '../../config/variables.ts'
import type { Manifest } from '../../contract/manifest.ts'
import { behindGateway } from '../../model/proxy/variables.ts'
import { hashOf } from '../../support/hash.ts'
import { packageVersion } from '../../support/package.ts'
import { redactSettings } from '../../support/redact.ts'
import {
  findImportedCode,
  isInstalled,
  nameInEnvironment,
  readIfPossible,
} from './imported-code.ts'

const SOURCE_FILES = [
  '**/*.@(ts|tsx|mts|cts|js|jsx|mjs|cjs|py|rs|go|java|kt|rb|c|cc|cpp|h|sql|wasm)',
  '**/*.@(yaml|yml|toml|jinja|jinja2|j2|hbs|prompt)',
  '{package-lock.json,yarn.lock,bun.lock,uv.lock,poetry.lock,requirements*.txt}',
]
const NOT_SEARCHED = [
  '**/{node_modules,site-packages,__pycache__,venv,target,coverage}/**',
  '**/.*/**',
  'html/**',
]
// Env files, workflows and Vitest configs have settings. Those count by their value, so that a raised
// budget still resumes.
const SETTINGS_FILE = /(?:^|\/)(?:\.env|\.git|vite(?:st)?\.(?:[\w-]+\.)*config\.)/
const MAX_TRACKED_BYTES = 1 << 20
const INSTALLED_FILES = ['**/*.{js,mjs,cjs,py}']
// The harness's own variables count by what they set.
const NOT_THE_ADAPTERS = /^(?:MEMTRIAL|OPENAI|ANSWER|EVAL|HF)_|_PROXY$/i
const PLAIN_WORD = /^[a-z_]{1,16}$/i

/** What tells whether the code has changed between two attempts at a run. */
export interface CodeState extends Pick<Manifest, 'codeHash' | 'git'> {
  /** The files behind the hash, without the installed ones. */
  files: string[]
  /** Those of them that the adapter runs without importing them. */
  foreignFiles: string[]
}

export interface AdapterCode {
  /** The adapter's file, and what else is known to be loaded. */
  modules: string[]
  /** The adapter's `sources`. */
  sources: string[]
}

export async function readCodeState(
  settings: Settings,
  { modules, sources }: AdapterCode = { modules: [], sources: [] },
): Promise<CodeState> {
  const { root } = settings
  const [git, own, foreign] = await Promise.all([
    readGit(root),
    filesAt([root, ...findImportedCode(root, modules)], settings),
    filesAt(sources, settings),
  ])
  const files = [...new Set([...own, ...foreign])].sort()
  const hash = createHash('sha256').update(packageVersion)
  for (const path of files) hash.update(nameOf(root, path)).update(readIfPossible(path))
  const isEditable = (path: string): boolean => !isInstalled(relative(root, path))
  return {
    codeHash: hash.digest('hex'),
    git,
    files: files.filter(isEditable),
    foreignFiles: foreign.filter(isEditable),
  }
}

/** What may steer an adapter beside its recorded options. A new key or password is no change. */
export async function hashEnvironment(
  entry: AdapterEntry,
  settings: Settings,
  importModule: LoadAdapterOptions['importModule'],
): Promise<string> {
  const names = [
    ...Object.keys(readEnvFile(settings.root, settings.envFile)),
    ...(await declaredVariables(entry.name, settings.root, importModule)),
  ].filter((name) => process.env[name] && !NOT_THE_ADAPTERS.test(name))
  const variables = Object.fromEntries(
    names.map((name) => [name, behindGateway(process.env[name] ?? '')]),
  )
  // The manifest hides an option such as `sortKey: 'date'` for its name's sake.
  const words = Object.entries(entry.options).filter(
    ([name, value]) => /key$/i.test(name) && PLAIN_WORD.test(String(value)),
  )
  return hashOf([redactSettings(variables), words])
}

/** A short hash of each file, by its path from the project's folder. */
export function digestsOf(root: string, files: string[]): Record<string, string> {
  const digestOf = (path: string): string =>
    createHash('sha256').update(readIfPossible(path)).digest('hex').slice(0, 12)
  return Object.fromEntries(files.map((path) => [nameOf(root, path), digestOf(path)]))
}

function nameOf(root: string, path: string): string {
  return nameInEnvironment(relative(root, path)).replaceAll('\\', '/')
}

async function filesAt(paths: string[], settings: Settings): Promise<string[]> {
  const found = paths
    .map((path) => resolve(settings.root, path))
    .map((path) =>
      statSync(path, { throwIfNoEntry: false })?.isDirectory() ? sourceIn(path, settings) : [path],
    )
  return (await Promise.all(found)).flat()
}

/** Source is what looks like it, and whatever else git tracks, such as a prompt in a text file. */
async function sourceIn(folder: string, settings: Settings): Promise<string[]> {
  const { root, out, cache, baseline, envFile } = settings
  const isPackage = isInstalled(relative(root, folder))
  const tracked = isPackage ? ['package.json'] : await trackedFiles(folder)
  const found = fastGlob.sync(isPackage ? INSTALLED_FILES : SOURCE_FILES, {
    cwd: folder,
    ignore: NOT_SEARCHED,
    followSymbolicLinks: false,
    suppressErrors: true,
  })
  const outputs = [out, cache, baseline, envFile]
    .flatMap((path) => (path ? resolve(root, path) + sep : []))
    .filter((path) => !(folder + sep).startsWith(path))
  return [...found, ...tracked]
    .filter((path) => !SETTINGS_FILE.test(path))
    .map((path) => resolve(folder, path))
    .filter((path) => !outputs.some((output) => (path + sep).startsWith(output)))
}

export async function readGit(root: string): Promise<Manifest['git']> {
  const status = await git(root, 'status', '--porcelain=v2', '--branch', '--untracked-files=no')
  const commit = /^# branch\.oid ([0-9a-f]+)$/m.exec(status)?.[1]
  return commit ? { commit, dirty: /^[^#\n]/m.test(status) } : null
}

async function trackedFiles(root: string): Promise<string[]> {
  const isSmallFile = (path: string): boolean => {
    const stats = lstatSync(resolve(root, path), { throwIfNoEntry: false })
    return stats?.isFile() === true && stats.size <= MAX_TRACKED_BYTES
  }
  return (await git(root, 'ls-files', '-z')).split('\0').filter(isSmallFile)
}

async function git(cwd: string, ...args: string[]): Promise<string> {
  try {
    const options = { cwd, maxBuffer: 2 ** 26 }
    return (await promisify(execFile)('git', ['--no-optional-locks', ...args], options)).stdout
  } catch {
    // There is no git, or no repository.
    return ''
  }
}
