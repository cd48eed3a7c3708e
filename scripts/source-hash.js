// Tells whether a clone's build was made from its present source, by content alone.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fastGlob from 'fast-glob'

const ROOT = join(import.meta.dirname, '..')
const INPUTS = [
  '{src,plugin,cli,adapters,reporters,datasets/catalogue}/**/*.{ts,json}',
  'benches/**/!(*.eval).{ts,json}',
  'index.ts',
  'scripts/bundle*.js',
]

/** The file in a build that has the hash of its source. It is written last. */
export const STAMP = 'source-hash'

export function hashSource() {
  const hash = createHash('sha256')
  for (const path of fastGlob.sync(INPUTS, { cwd: ROOT }).sort()) {
    hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)))
  }
  return hash.digest('hex')
}

export function isBuildCurrent() {
  const stamp = join(ROOT, 'dist', STAMP)
  return existsSync(stamp) && readFileSync(stamp, 'utf8') === hashSource()
}
