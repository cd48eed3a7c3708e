import { dirname, extname } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { type Command, Option } from 'commander'
import {
  COMPARISON_FORMATS,
  type ComparisonFormat,
  formatComparison,
} from '../../reporters/comparison.ts'
import { compareRuns } from '../../src/analysis/compare/compare.ts'
import { readConsistentRun } from '../../src/analysis/consistency.ts'
import { writeUserFile } from '../../src/support/disk.ts'

interface Options {
  metric?: string
  format?: ComparisonFormat
  json?: boolean
  out?: string
}

const FORMAT_BY_EXTENSION: Record<string, ComparisonFormat> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.json': 'json',
  '.csv': 'csv',
  '.html': 'html',
  '.htm': 'html',
}

export function register(program: Command): void {
  program
    .command('compare')
    .description('rank runs of one benchmark, or measure how far two judgings of one run agree')
    .argument(
      '<runs...>',
      'two run folders or more; each difference is the later minus the earlier',
    )
    .option('--metric <name>', "what to rank by (default: the benchmark's headline)")
    .addOption(
      new Option('--format <name>', "(default: by the file's extension, or terminal)").choices(
        COMPARISON_FORMATS,
      ),
    )
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('-o, --out <file>', 'write to a file')
    .action((folders: string[], { metric, format, json, out }: Options) => {
      const comparison = compareRuns(folders.map(readConsistentRun), metric)
      const implied = json ? 'json' : FORMAT_BY_EXTENSION[extname(out ?? '').toLowerCase()]
      const text = formatComparison(comparison, format ?? implied ?? 'terminal', dirname(out ?? ''))
      if (out === undefined) process.stdout.write(text)
      else {
        writeUserFile(out, stripVTControlCharacters(text))
        console.error(`Wrote ${out}`)
      }
    })
}
