import { appendFileSync, mkdirSync, readFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import type { SerializedError, TestModule } from 'vitest/node'
import { formatComparison } from '../../reporters/comparison.ts'
import { formatGate } from '../../reporters/terminal.ts'
import { markdownText } from '../../reporters/text/markdown.ts'
import { compareRuns } from '../../src/analysis/compare/compare.ts'
import type { Config } from '../../src/config/settings.ts'
import { FILES, type Run } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { writeAtomically } from '../../src/support/disk.ts'
import { EXIT_CODES, isUserError } from '../../src/support/errors.ts'
import { oneLine } from '../../src/support/terminal-text.ts'
import { CASE_ERROR, fileReportsOf, GATE_ERROR, RUN_ERROR, WRONG_ANSWER } from '../channel.ts'
import { describeUnknownTag } from '../filters.ts'
import { errorsOf } from '../vitest-internals.ts'
import { withVerdicts } from './sweeps.ts'

/** How a whole command ended. */
export interface Ending {
  runs: Run[]
  /** What went wrong outside the runs' cases. */
  faults: string[]
  /** A sentence for each gate whose benchmark the user's filters left out. */
  unapplied: string[]
  haveOwnTestsFailed: boolean
}

export function exitCodeOf({ runs, faults, haveOwnTestsFailed }: Ending): number {
  return Math.max(
    faults.length > 0 ? EXIT_CODES.incomplete : Number(haveOwnTestsFailed),
    ...runs.map(exitCodeOfRun),
  )
}

/** The verdicts, the worst last. They never read as a pass where the exit code is not 0. */
export function lastLinesOf(ending: Ending): string[] {
  const commandFailed = exitCodeOf(ending) !== EXIT_CODES.passed
  const verdicts = withVerdicts(ending.runs)
    .toSorted((a, b) => exitCodeOfRun(a) - exitCodeOfRun(b))
    .map(({ summary }) => formatGate({ ...summary, gate: { ...summary.gate, commandFailed } }))
  const remarks = closingRemarksOf(ending).map((remark) => `  ${oneLine(remark)}`)
  return remarks.length > 0 ? [...verdicts, remarks.join('\n')] : verdicts
}

/** What no run's own verdict says. */
function closingRemarksOf({ runs, faults, unapplied, haveOwnTestsFailed }: Ending): string[] {
  if (runs.length === 0) return unapplied
  const remarks = [
    haveOwnTestsFailed && "The command failed: some of the project's own tests did not pass.",
    faults.length > 0 && 'The command failed: see the error that is printed before the verdicts.',
  ]
  return [...unapplied, ...remarks.filter((remark) => remark !== false)]
}

function exitCodeOfRun({ summary }: Run): number {
  if (!summary.complete || summary.gate.status === 'refused') return EXIT_CODES.incomplete
  return summary.gate.status === 'failed' ? EXIT_CODES.gateFailed : EXIT_CODES.passed
}

export function addToStepSummary(ending: Ending): void {
  const path = process.env.GITHUB_STEP_SUMMARY
  if (!path) return
  const blocks = [
    ...ending.runs.map(({ folder }) => readFileSync(join(folder, FILES.pullRequest), 'utf8')),
    ...closingRemarksOf(ending).map((remark) => `${markdownText(remark)}\n`),
  ]
  for (const block of blocks) appendFileSync(path, `${block}\n`)
}

const MAX_STACK_LINES = 6

/** What went wrong outside the cases' own outcomes: a file that throws, a hook, a killed worker. */
export function faultsOf(
  modules: readonly TestModule[],
  unhandled: readonly SerializedError[],
): string[] {
  const faults = [...modules.flatMap(errorsOf), ...unhandled].filter(
    ({ name = '' }) => ![WRONG_ANSWER, CASE_ERROR, GATE_ERROR, RUN_ERROR].includes(name),
  )
  return [...new Set(faults.map(describeFault))]
}

function describeFault({ name, message, stack, cause }: SerializedError): string {
  if (name === 'MemtrialError' || name === 'CallError') return message
  const frames = (stack ?? '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line) && !line.includes('node_modules'))
  const causes = cause ? [`Caused by: ${describeFault(cause)}`] : []
  return [
    `${name ?? 'Error'}: ${message ?? 'a worker ended unexpectedly.'}`,
    ...frames.slice(0, MAX_STACK_LINES),
    ...causes,
  ].join('\n')
}

export function describeEmptySelection(modules: readonly TestModule[]): string {
  const reports = fileReportsOf(modules)
  const valid = new Set(
    reports.map(({ benchmark, groups }) => `The categories of ${benchmark}: ${groups.join(', ')}.`),
  )
  return [
    'No case is selected. Check -t, --tags-filter, MEMTRIAL_CATEGORIES and MEMTRIAL_SCENARIOS.',
    ...valid,
  ].join('\n')
}

/** A tag of the filter that none of the benchmarks has. Only those that loaded can tell. */
export function tagFaultsOf(modules: readonly TestModule[], asked: string[]): string[] {
  if (modules.length === 0 || modules.some((module) => module.errors().length > 0)) return []
  const known = fileReportsOf(modules).flatMap(({ groups, aliases = [] }) => [
    ...groups,
    ...aliases,
  ])
  const mistake = describeUnknownTag(asked, [...new Set(known)])
  return mistake ? [mistake] : []
}

const EXTENSIONS = { markdown: 'md', json: 'json', csv: 'csv', html: 'html' } as const

/** Compares the adapters that ran one benchmark, and gives the text for the terminal. */
export function writeLeaderboards(runs: Run[], config: Config): string[] {
  const complete = runs.filter(
    ({ summary, manifest }) => summary.complete && manifest.until !== 'ingest',
  )
  const contests = [...groupBy(complete, ({ summary }) => summary.benchmark)].filter(
    ([, same]) => same.length > 1,
  )
  return contests.map(([benchmark, same]) => {
    try {
      const comparison = compareRuns(same)
      const folder = resolve(config.root, config.settingsOf(benchmark).out, 'leaderboards')
      const stem = join(folder, `${benchmark}-${new Date().toISOString().replace(/[-:.]/g, '')}`)
      mkdirSync(folder, { recursive: true })
      for (const format of Object.keys(EXTENSIONS) as (keyof typeof EXTENSIONS)[]) {
        writeAtomically(
          `${stem}.${EXTENSIONS[format]}`,
          formatComparison(comparison, format, folder),
        )
      }
      return `${formatComparison(comparison, 'terminal')}\nLeaderboard: ${oneLine(relative('.', stem))}.html (also .md, .json, .csv)`
    } catch (error) {
      if (!isUserError(error)) throw error
      return `No leaderboard: ${oneLine(error.message)}`
    }
  })
}
