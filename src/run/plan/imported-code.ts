import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { TEMPORARY_BENCH_FILE } from '../../config/project.ts'
import { codeRoot, packageRoot } from '../../support/package.ts'

const OWN_CODE = ['index.js', 'index.ts', 'src', 'plugin', 'adapters', 'benches', 'reporters']
const IMPORT = /(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/
const INSTALLED = /(?:^|[\\/])(?:node_modules|site-packages|dist-packages)[\\/]/
const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock']
const RUNTIME_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies']

/** The files, and the folders of packages, that the entries may run: now or on a later call. */
export function findImportedCode(root: string, entries: string[]): string[] {
  const files = new Set(entries)
  const packages = new Set(linkedDependencies(root, [...RUNTIME_FIELDS, 'devDependencies']))
  for (const file of files) {
    for (const [, specifier = ''] of readIfPossible(file).toString().matchAll(IMPORT)) {
      if (/^\.{1,2}\//.test(specifier)) {
        const found = findFile(resolve(dirname(file), specifier))
        if (found) files.add(found)
        continue
      }
      const folder = findPackage(PACKAGE_NAME.exec(specifier)?.[0], dirname(file))
      // What memtrial itself has installed is told by the lock file.
      if (folder && !(isInstalled(folder) && isOwnCode(file))) packages.add(folder)
    }
  }
  for (const folder of packages) {
    if (isInstalled(folder)) continue
    for (const linked of linkedDependencies(folder, RUNTIME_FIELDS)) packages.add(linked)
  }
  return [...files, ...packages, ...workspaceLockFiles(root)]
}

/** Put there by a package manager, and not a link to a workspace. */
export function isInstalled(path: string): boolean {
  return INSTALLED.test(path)
}

/** An installed file's name is the same wherever its environment lies. */
export function nameInEnvironment(path: string): string {
  return path.split(INSTALLED).at(-1) ?? path
}

export function isOwnCode(path: string): boolean {
  const [top = ''] = relative(codeRoot, path).split(sep)
  return OWN_CODE.includes(top) || path.endsWith(TEMPORARY_BENCH_FILE)
}

export function readIfPossible(path: string): Buffer | string {
  try {
    return readFileSync(path)
  } catch {
    return ''
  }
}

function findFile(path: string): string | undefined {
  const endings = ['.ts', '.js', `${sep}index.ts`, `${sep}index.js`]
  return [path, path.replace(/js$/, 'ts'), ...endings.map((ending) => path + ending)].find(
    (candidate) => existsSync(candidate) && statSync(candidate).isFile(),
  )
}

function findPackage(name: string | undefined, from: string): string | undefined {
  if (!name || name === 'vitest') return undefined
  const found = ancestorsOf(from)
    .map((folder) => join(folder, 'node_modules', name))
    .find(existsSync)
  const real = found && realpathSync(found)
  return real === packageRoot ? undefined : real
}

function linkedDependencies(folder: string, fields: string[]): string[] {
  const manifest = readManifest(folder)
  return fields
    .flatMap((field) => Object.keys(manifest[field] ?? {}))
    .flatMap((name) => findPackage(name, folder) ?? [])
    .filter((path) => !isInstalled(path))
}

function readManifest(folder: string): Record<string, object | undefined> {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').trim())
  } catch {
    // A project needs no package.json.
    return {}
  }
}

function workspaceLockFiles(root: string): string[] {
  return ancestorsOf(dirname(root))
    .filter((folder) => existsSync(join(folder, 'node_modules')))
    .flatMap((folder) => LOCK_FILES.map((name) => join(folder, name)))
    .filter(existsSync)
}

function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder)
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)]
}
