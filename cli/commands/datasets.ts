import type { Command } from 'commander'
import { screen, terminalTable, verbatim } from '../../reporters/text/terminal.ts'
import { formatBytes } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { fetchTarget, inspect, type Report, verify } from '../datasets/inspect.ts'
import { type Choice, chooseTargets, PUBLISHED, type Target } from '../datasets/targets.ts'

interface Options {
  split?: string
  published?: boolean
  json?: boolean
}

const EVERYTHING = { split: 'all', published: true }

export function register(program: Command): void {
  const datasets = program
    .command('datasets')
    .description("list, fetch and verify the benchmarks' data")

  datasets
    .command('list', { isDefault: true })
    .description('show each split with its size and licence, and whether it is on disk')
    .argument('[benchmarks...]', 'built-in benchmarks (default: all)')
    .option('--json', 'print JSON, with URLs, hashes and paths')
    .action(async (names: string[], { json }: Options) => {
      print(await visit({ names, ...EVERYTHING }, inspect), json)
    })

  withChoice(datasets.command('fetch'))
    .description('download, check and index what a run needs, so that it can run offline')
    .argument('<benchmarks...>', 'built-in benchmarks')
    .action(async (names: string[], { json, ...choice }: Options) => {
      print(await visit({ names, ...choice }, fetchTarget), json)
    })

  withChoice(datasets.command('verify'))
    .description('hash the files again and read them; exits with 2 on a fault')
    .argument(
      '[benchmarks...]',
      'built-in benchmarks, whose data must be there (default: whatever is)',
    )
    .action(async (names: string[], { json, ...choice }: Options) => {
      const named = names.length > 0
      const reports = await visit({ names, ...(!named && EVERYTHING), ...choice }, verify)
      print(reports, json)
      const faults = reports
        .filter(({ status }) => status === 'damaged' || (named && status === 'missing'))
        .map(({ benchmark, split, status }) => `${benchmark} ${split} is ${status}`)
      if (faults.length > 0)
        throw new UserError(`${faults.join('; ')}. See \`memtrial datasets fetch --help\`.`)
    })
}

function withChoice(command: Command): Command {
  return command
    .option('--split <names>', 'a comma list, or "all" (default: the split that a run would use)')
    .option('--published', "also the published judge's files")
    .option('--json', 'print JSON, with URLs, hashes and paths')
}

async function visit(
  choice: Choice,
  examine: (target: Target) => Promise<Report>,
): Promise<Report[]> {
  const reports: Report[] = []
  for (const target of await chooseTargets(choice)) reports.push(await examine(target))
  return reports
}

function print(reports: Report[], json: boolean | undefined): void {
  console.log(json ? inertJson({ datasets: reports }, 2) : format(reports))
}

function format(reports: Report[]): string {
  if (reports.length === 0) return 'Samples are bundled, so there is nothing to download.'
  const rows = reports.map(({ benchmark, split, files, ...report }) => [
    benchmark,
    report.default ? `${split} (default)` : split,
    report.questions === null ? report.status : `${report.status}, ${report.questions} questions`,
    sizeOf(files),
  ])
  const downloads = reports.filter(({ files }) => files.length > 0)
  const problems = new Set(reports.flatMap((report) => report.problems))
  return screen([
    terminalTable({ head: ['Benchmark', 'Split', 'Status', 'Size'], rows, textColumns: 3 }),
    verbatim(['Licences', ...new Set(downloads.map(licenceOf))].join('\n  ')),
    verbatim([...problems].join('\n')),
  ])
}

function licenceOf({ benchmark, split, files }: Report): string {
  const subject = split === PUBLISHED ? `${benchmark}'s published judge` : benchmark
  return `${subject}: ${[...new Set(files.map((file) => file.licence))].join(' / ')}`
}

function sizeOf(files: Report['files']): string {
  const known = files.every((file) => file.bytes !== null)
  return known ? formatBytes(files.reduce((sum, file) => sum + (file.bytes ?? 0), 0)) : 'unknown'
}
