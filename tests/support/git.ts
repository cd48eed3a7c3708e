import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Commits a folder's sources, in a new repository if it has none. */
export function commitAll(cwd) {
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false']
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd })
  writeFileSync(join(cwd, '.gitignore'), 'node_modules\nresults\nblobs\n.cache\n.backend\n')
  git('init', '--quiet')
  git('add', '--all')
  git('commit', '--quiet', '--allow-empty', '--message', 'Change')
}
