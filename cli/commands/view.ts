import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Command } from 'commander'
import { HISTORY_MARK } from '../../reporters/history/html.ts'
import { writeHistory } from '../../reporters/history/write.ts'
import { counted } from '../../reporters/text/plain.ts'
import { readHistory } from '../../src/analysis/compare/history.ts'
import { explaining } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import { oneLine } from '../../src/support/terminal-text.ts'

interface Options {
  out?: string
  open?: boolean
  compareAll?: boolean
}

export function register(program: Command): void {
  program
    .command('view')
    .description('write one page of all runs, with their trends across commits')
    .argument('[folder]', "the results folder (default: the project's)")
    .option('-o, --out <file>', 'where to write it (default: index.html in the folder)')
    .option(
      '--compare-all',
      'compare every run with the one before question by question, not only the newest',
    )
    .option('--open', 'open it in the browser')
    .action(async (given: string | undefined, { out, open, compareAll }: Options) => {
      const folder = given ?? (await resultsFolder())
      if (!explaining(folder, () => statSync(folder)).isDirectory()) {
        throw new UserError(
          `${folder} is a file. Name the results folder, and the page with --out.`,
        )
      }
      const history = readHistory(folder)
      for (const fault of history.faults) console.error(`Left out: ${oneLine(fault)}`)
      if (history.runs.length === 0) {
        throw new UserError(`${folder} has no runs. Run a benchmark, or name the results folder.`)
      }
      const file = out ?? defaultPage(folder)
      writeHistory(history, resolve(file), { compareAll })
      console.error(`Wrote ${oneLine(file)}, with ${counted(history.runs.length, 'run')}.`)
      if (open) openPage(file)
    })
}

async function resultsFolder(): Promise<string> {
  const { loadSettings } = await import('../../src/config/project.ts')
  const { root, out } = await loadSettings()
  return relative('.', resolve(root, out)) || '.'
}

function defaultPage(folder: string): string {
  const file = join(folder, 'index.html')
  if (existsSync(file) && !explaining(file, () => readFileSync(file)).includes(HISTORY_MARK)) {
    throw new UserError(`${file} exists and is another page. Name a file with --out.`)
  }
  return file
}

function openPage(file: string): void {
  const url = pathToFileURL(file).href
  if (process.platform === 'win32') {
    spawnSync('explorer', [url])
    return
  }
  const opener = process.platform === 'darwin' ? 'open' : 'xdg-open'
  // The shell leaves the browser behind, so that it is not ended with this command's processes.
  const script = 'command -v "$0" && { "$0" "$1" & }'
  if (spawnSync('sh', ['-c', script, opener, url], { stdio: 'ignore' }).status !== 0) {
    console.error(`There is no ${opener} here. Open ${url} in a browser.`)
  }
}
