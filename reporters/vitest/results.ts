import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Reporter, SerializedError, TestModule, Vitest } from 'vitest/node'
import { resolveSettings, type Sources } from '../../src/config/settings.ts'
import { gateSettingsOf } from '../../src/gate/settings.ts'
import { finishRun } from '../../src/results/finish.ts'
import { FILES, type Run } from '../../src/results/run-folder.ts'
import { unlock } from '../../src/run/lock.ts'
import { codeOf, isUserError, messageOf } from '../../src/support/errors.ts'
import { EXIT_CODES } from '../../src/support/exit-codes.ts'
import { createRedactor } from '../../src/support/redact.ts'
import { safeLines } from '../../src/support/terminal-text.ts'
import { fileReportOf } from '../../src/vitest/channel.ts'
import { groupShards, mergeShards } from '../../src/vitest/merge.ts'
import type { Session, StartedRun } from '../../src/vitest/session.ts'
import { formatGate, formatScores } from '../terminal.ts'
import { describeEmptySelection, faultsOf } from './faults.ts'
import { writeLeaderboards } from './leaderboard.ts'
import { createReadAhead } from './read-ahead.ts'

const DATA_REPORTERS = ['json', 'junit', 'tap', 'tap-flat']

export interface ResultsOptions {
  vitest: Vitest
  sources: Sources
  session: Session
  /** The names of the projects that hold bench files. */
  projects: Set<string>
}

/** Ends every run of the command, prints the scores and decides the exit code. */
export function createResultsReporter({
  vitest,
  sources,
  session,
  projects,
}: ResultsOptions): Reporter {
  const isShard = vitest.config.shard !== undefined
  const output = hasDataOnStdout(vitest) ? process.stderr : process.stdout
  const readAhead = createReadAhead(session)

  function finish({ folder, benchmark, stopped }: StartedRun): Run {
    const settings = resolveSettings(sources, benchmark)
    try {
      const options = {
        maxErrors: settings.maxErrors,
        gate: gateSettingsOf(settings),
        isShard,
        stopped,
      }
      return finishRun(folder, options, readAhead.take(folder))
    } finally {
      unlock(folder)
    }
  }

  function end(
    modules: TestModule[],
    unhandled: readonly SerializedError[],
    isInterrupted: boolean,
  ): { runs: Run[]; faults: string[] } {
    const faults = faultsOf(modules, unhandled)
    const attempt = <Value>(work: () => Value): Value[] => {
      try {
        return [work()]
      } catch (error) {
        faults.push(describeFailure(error))
        return []
      }
    }
    const reports = modules.flatMap((module) => fileReportOf(module.meta()) ?? [])
    const started = vitest.config.mergeReports
      ? groupShards(reports).flatMap((shards) =>
          attempt(() => mergeShards(shards, sources) ?? []).flat(),
        )
      : session.takeRuns()
    const runs = started.flatMap((run) => attempt(() => finish(run)))
    if (isInterrupted && runs.every(({ summary }) => summary.complete))
      faults.push('The command was interrupted.')
    if (runs.length === 0 && faults.length === 0 && !isShard)
      faults.push(describeEmptySelection(modules))
    return { runs, faults }
  }

  return {
    onTestCaseResult: readAhead.request,
    onTestRunEnd(allModules, unhandled, reason) {
      const modules = allModules.filter((module) => projects.has(module.project.name))
      if (modules.length === 0 && allModules.length > 0) return
      const { runs, faults } = end(modules, unhandled, reason === 'interrupted')
      const redactor = createRedactor(process.env, sources.options)
      const blocks = [
        ...runs.map(({ summary, manifest, folder }) => formatScores(summary, manifest, folder)),
        ...(isShard ? [] : writeLeaderboards(runs, sources)),
        ...faults.map((fault) => safeLines(redactor.text(fault))),
        ...runs.map(({ summary }) => formatGate(summary)),
      ]
      output.write(
        `\n${(blocks.length > 0 ? blocks : ['This shard has no case to run.']).join('\n\n')}\n`,
      )
      if (!isShard) addToStepSummary(runs)

      const haveOwnTestsFailed = allModules.some(
        (module) => !modules.includes(module) && !module.ok(),
      )
      // Vitest has just set 1 for the red cases, but the gate alone decides.
      process.exitCode = Math.max(
        faults.length > 0 ? EXIT_CODES.incomplete : Number(haveOwnTestsFailed),
        ...runs.map(exitCodeOf),
      )
    },
  }
}

function exitCodeOf({ summary }: Run): number {
  if (!summary.complete || summary.gate.status === 'refused') return EXIT_CODES.incomplete
  return summary.gate.status === 'failed' ? EXIT_CODES.gateFailed : EXIT_CODES.passed
}

function describeFailure(error: unknown): string {
  if (isUserError(error)) return error.message
  if (!codeOf(error)) return String(Object(error).stack ?? error)
  return `The reports cannot be written (${messageOf(error)}). The results so far are kept: make room, then run the same command again.`
}

function hasDataOnStdout({ config }: Vitest): boolean {
  return config.reporters.some((reporter) => {
    if (!Array.isArray(reporter) || !DATA_REPORTERS.includes(reporter[0])) return false
    const { outputFile } = config
    const file =
      Object(reporter[1]).outputFile ??
      (typeof outputFile === 'string' ? outputFile : outputFile?.[reporter[0]])
    return !file
  })
}

function addToStepSummary(runs: Run[]): void {
  const path = process.env.GITHUB_STEP_SUMMARY
  if (!path) return
  for (const { folder } of runs)
    appendFileSync(path, `${readFileSync(join(folder, FILES.pullRequest), 'utf8')}\n`)
}
