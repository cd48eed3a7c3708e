// npm's `prepare` step: builds after an install, and before a pack.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'

// `npx memtrial` in a clone sets it off too. That command runs the source, and another may be
// running the build.
const isNpx = process.env.npm_command === 'exec'
if (!isNpx || !existsSync(join(import.meta.dirname, '..', 'dist'))) {
  execSync('npm run build', { stdio: 'inherit' })
}
