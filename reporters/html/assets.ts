import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeExtension, codeRoot, packageRoot } from '../../src/support/package.ts'

/** The module of the page folder that a page's script starts from. */
export type Page = 'report' | 'comparison' | 'history'

const scripts = new Map<Page, string>()

export function readScript(page: Page): string {
  const script = scripts.get(page) ?? (codeExtension === '.ts' ? bundle(page) : readBuilt(page))
  scripts.set(page, script)
  return script
}

function readBuilt(page: Page): string {
  return readFileSync(join(codeRoot, 'pages', `${page}.js`), 'utf8')
}

/** In a process of its own, since reports are written synchronously and the bundler is not. */
function bundle(page: Page): string {
  const bundler = join(packageRoot, 'scripts', 'bundle-page.js')
  return execFileSync(process.execPath, [bundler, page], { encoding: 'utf8' })
}

export function readStyles(files: string[]): string {
  const folder = join(packageRoot, 'reporters', 'html', 'page')
  return files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n')
}
