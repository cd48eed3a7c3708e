// node scripts/bundle.js [folder]: builds the package's JavaScript, into dist by default.
// Each process of a run would spend a tenth of a second on loading our files one by one.
// No dependency is bundled, so users' security updates reach them all.
import { mkdirSync, writeFileSync } from 'node:fs'
import { isAbsolute, join, relative } from 'node:path'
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

const root = join(import.meta.dirname, '..')
const folder = process.argv[2] ?? join(root, 'dist')
const entries = fastGlob.sync(ENTRIES, { cwd: root })
const isCore = (path) => /^(?:src|plugin)/.test(relative(root, path))

// Taken first, so that an edit during the build makes the result stale.
const hash = hashSource()
await build({
  cwd: root,
  input: Object.fromEntries(entries.map((path) => [path.replace(/\.ts$/, ''), `./${path}`])),
  platform: 'node',
  external: (id) => !id.startsWith('.') && !isAbsolute(id),
  output: {
    dir: folder,
    cleanDir: true,
    // Two folders deep, as src/support/package.ts expects to be.
    chunkFileNames: 'src/chunks/[name].js',
    codeSplitting: { groups: [{ name: 'core', minShareCount: 5, test: isCore }] },
  },
})
mkdirSync(join(folder, 'pages'))
for (const page of PAGES) writeFileSync(join(folder, 'pages', `${page}.js`), await bundlePage(page))
writeFileSync(join(folder, STAMP), hash)
