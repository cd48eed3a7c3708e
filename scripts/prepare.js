// npm's `prepare` step: builds after an install, and before a pack.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'

const has = (folder) => existsSync(join(import.meta.dirname, '..', folder))

// `npx memtrial` in a clone sets it off too. That command runs the source, and another may be
// running the build.
const isNpx = process.env.npm_command === 'exec'
// An installed copy, which `memtrial init` packs again, has no source.
if (has('src') && !(isNpx && has('dist'))) {
  execSync('npm run build', { stdio: 'inherit' })
}
