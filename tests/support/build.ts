import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const ROOT = join(import.meta.dirname, '..', '..')

/** Builds the package and lays it out below `folder` as npm installs it. */
export function installInto(folder) {
  const installed = join(folder, 'node_modules', 'memtrial')
  mkdirSync(installed, { recursive: true })
  const { files } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  const shipped = files.filter((path) => path !== 'dist').map((path) => path.replace(/\/\*.*/, ''))
  for (const path of ['package.json', ...shipped]) {
    cpSync(join(ROOT, path), join(installed, path), { recursive: true })
  }
  const bundle = join(ROOT, 'scripts', 'bundle.js')
  execFileSync(process.execPath, [bundle, join(installed, 'dist')], { stdio: 'inherit' })
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'), 'junction')
  for (const name of ['vitest', '@vitest', 'zod', 'openai']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction')
  }
}

/** End-to-end tests run what users get. Their projects are made beside this node_modules. */
export default function setup(project) {
  const sandbox = mkdtempSync(join(tmpdir(), 'memtrial-tests-'))
  installInto(sandbox)
  project.provide('sandbox', sandbox)
  return () => rm(sandbox, { recursive: true, force: true })
}
