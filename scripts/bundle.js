// node scripts/bundle.js [folder]: builds the package's JavaScript, into dist by default.
// Each process of a run would spend a tenth of a second on loading our files one by one.
// No dependency is bundled, so users' security updates reach them all.
import { mkdirSync, writeFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import fastGlob from 'fast-glob'
import { build } from 'rolldown'
import { bundlePage, PAGES } from './bundle-page.js'
import { hashSource, STAMP } from './source-hash.js'

// What users import, and what the code finds by its path.
const ENTRIES = [
  'index.ts',
  'plugin/worker/index.ts',
  'src/adapter/conformance/index.ts',
  'src/model/proxy/thread.ts',
  'cli/{main,commands/*}.ts',
  'adapters/*.ts',
  'benches/*/benchmark.ts',
]
const PROCESSES = { main: 'plugin/main/install.ts', worker: 'plugin/worker/index.ts' }

const root = join(import.meta.dirname, '..')
const folder = process.argv[2] ?? join(root, 'dist')
const entries = fastGlob.sync(ENTRIES, { cwd: root })

/** One chunk for each set of importers, so a process loads few files and nothing it has no use for. */
function chunkOf(id, graph) {
  // These import Vitest, which the command line must do without.
  if (id.startsWith(join(root, 'plugin', 'worker'))) return null
  const isUsedBy = (path) => importsOf(join(root, path), graph).has(id)
  if (isUsedBy('index.ts')) return 'core'
  const users = Object.keys(PROCESSES).filter((name) => isUsedBy(PROCESSES[name]))
  return users.join('-') || null
}

/** All that a file imports statically, at any depth. */
function importsOf(file, graph) {
  const found = new Set(graph.getModuleInfo(file).importedIds)
  for (const id of found)
    for (const next of graph.getModuleInfo(id)?.importedIds ?? []) found.add(next)
  return found
}

// Taken first, so that an edit during the build makes the result stale.
const hash = hashSource()
await build({
  cwd: root,
  input: Object.fromEntries(entries.map((path) => [path.replace(/\.ts$/, ''), `./${path}`])),
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  external: (id) => !id.startsWith('.') && !isAbsolute(id),
  output: {
    dir: folder,
    cleanDir: true,
    // The declarations have them.
    comments: { jsdoc: false },
    // Two folders deep, as src/support/package.ts expects to be.
    chunkFileNames: 'src/chunks/[name].js',
    codeSplitting: {
      groups: [{ name: chunkOf, debugName: 'by process' }],
      includeDependenciesRecursively: false,
    },
  },
})
mkdirSync(join(folder, 'pages'))
for (const page of PAGES) writeFileSync(join(folder, 'pages', `${page}.js`), await bundlePage(page))
writeFileSync(join(folder, STAMP), hash)
