// The plugin, for this repository's own config. A fresh build starts about two seconds sooner than
// the source. Once the source has been edited, and in watch mode, the source runs.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import fastGlob from 'fast-glob'

const ROOT = join(import.meta.dirname, '..')
const BUILD = join(ROOT, 'dist', 'index.js')
const SOURCE = join(ROOT, 'index.ts')

function isBuildFresh() {
  const builtMs = statSync(BUILD, { throwIfNoEntry: false })?.mtimeMs ?? 0
  // A folder's time shows a file that was deleted or moved in.
  const options = { cwd: ROOT, stats: true, onlyFiles: false, ignore: ['**/__pycache__'] }
  const entries = fastGlob.sync(
    '{src,plugin,cli,adapters,benches,reporters,datasets/catalogue}/**',
    options,
  )
  return entries.every(({ stats }) => stats.ctimeMs < builtMs)
}

async function fromSource(options) {
  const { createJiti } = await import('jiti')
  const { memtrial } = await createJiti(import.meta.url).import(SOURCE)
  const alias = [
    { find: /^memtrial$/, replacement: SOURCE },
    { find: 'memtrial/vitest', replacement: join(ROOT, 'plugin/worker/index.ts') },
    { find: 'memtrial/conformance', replacement: join(ROOT, 'src/adapter/conformance/index.ts') },
  ]
  return [memtrial(options), { name: 'memtrial:source', config: () => ({ resolve: { alias } }) }]
}

export async function memtrial(options) {
  if (!process.argv.includes('run') || !isBuildFresh()) return fromSource(options)
  return (await import(pathToFileURL(BUILD).href)).memtrial(options)
}
