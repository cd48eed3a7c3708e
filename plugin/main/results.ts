import type { Reporter, SerializedError, TestModule, Vitest } from 'vitest/node'
import { finishRun } from '../../reporters/finish.ts'
import { formatScores } from '../../reporters/terminal.ts'
import { gateSettingsOf } from '../../src/analysis/gate/settings.ts'
import type { Config } from '../../src/config/settings.ts'
import { unlock } from '../../src/results/lock.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { readGit } from '../../src/run/plan/code-state.ts'
import { codeOf, isUserError, messageOf } from '../../src/support/errors.ts'
import { redact } from '../../src/support/redact.ts'
import { safeLines } from '../../src/support/terminal-text.ts'
import { fileReportsOf } from '../channel.ts'
import type { Mailbox, StartedRun } from '../mailbox.ts'
import { beforeRunEnd, overruleExitCode } from '../vitest-internals.ts'
import {
  addToStepSummary,
  describeEmptySelection,
  type Ending,
  exitCodeOf,
  faultsOf,
  lastLinesOf,
  tagFaultsOf,
  writeLeaderboards,
} from './ending.ts'
import { groupShards, mergeShards } from './merge.ts'
import { endRepeats, groupRepeats } from './repeats.ts'
import { isInSweep, writeSweeps } from './sweeps.ts'
import {
  emptiedBenchmarks,
  type Omission,
  omissionsOfMerge,
  omissionsOfRun,
  type Selection,
} from './unapplied.ts'
import { showVerdicts } from './verdicts.ts'

const DATA_REPORTERS = ['json', 'junit', 'tap', 'tap-flat']

export interface ResultsOptions {
  vitest: Vitest
  config: Config
  mailbox: Mailbox
  /** The names of the projects that hold bench files. */
  projects: Set<string>
  selection: Selection
  /** The tags of `--tags-filter` that some benchmark must have. */
  tags: string[]
  isShown: boolean
}

/** Ends every run of the command, prints the scores and decides the exit code. */
export function createResultsReporter({
  vitest,
  config,
  mailbox,
  projects,
  selection,
  tags,
  isShown,
}: ResultsOptions): Reporter {
  const isShard = vitest.config.shard !== undefined
  const output = hasDataOnStdout(vitest) ? process.stderr : process.stdout

  function finish({ folder, benchmark, stopped }: StartedRun, commandFailed: boolean): Run {
    const settings = config.settingsOf(benchmark)
    try {
      const options = {
        maxErrors: settings.maxErrors,
        gate: { ...gateSettingsOf(settings), commandFailed },
        isShard,
        stopped,
      }
      return finishRun(folder, options)
    } finally {
      unlock(folder)
    }
  }

  function omissionsOf(modules: TestModule[], isInterrupted: boolean): Omission[] {
    if (isInterrupted) return []
    const tally = { config, selection, modules }
    return [
      ...(vitest.config.mergeReports ? omissionsOfMerge(tally) : omissionsOfRun(tally)),
      ...(isShard ? [] : emptiedBenchmarks(tally)),
    ]
  }

  async function end(
    modules: TestModule[],
    unhandled: readonly SerializedError[],
    isInterrupted: boolean,
    haveOwnTestsFailed: boolean,
  ): Promise<Ending> {
    const faults = [...faultsOf(modules, unhandled), ...tagFaultsOf(modules, tags)]
    const attempt = <Value>(work: () => Value): Value[] => {
      try {
        return [work()]
      } catch (error) {
        faults.push(describeFailure(error))
        return []
      }
    }
    const omissions = attempt(() => omissionsOf(modules, isInterrupted)).flat()
    const textsOf = (isFault: boolean): string[] =>
      omissions.filter((omission) => omission.isFault === isFault).map(({ text }) => text)
    faults.push(...textsOf(true))

    const { mergeReports } = vitest.config
    const commit = mergeReports ? (await readGit(config.root))?.commit : undefined
    const reports = fileReportsOf(modules)
    const started = mergeReports
      ? groupShards(reports).flatMap((shards) =>
          attempt(() => mergeShards(shards, config, commit) ?? []).flat(),
        )
      : mailbox.takeRuns()
    const hasFailed = faults.length > 0 || haveOwnTestsFailed
    const ended = started.flatMap((run) => attempt(() => finish(run, hasFailed)))
    const runs = groupRepeats(ended).flatMap((group) => {
      const { benchmark } = group[0].summary
      const finishJoined = (folder: string): Run => finish({ folder, benchmark }, hasFailed)
      return attempt(() => endRepeats(group, isShard ? undefined : finishJoined)).flat()
    })
    if (isInterrupted && runs.every(({ summary }) => summary.complete))
      faults.push('The command was interrupted.')
    if (runs.length === 0 && faults.length === 0 && !isShard)
      faults.push(describeEmptySelection(modules))
    return { runs, faults, unapplied: [...new Set(textsOf(false))], haveOwnTestsFailed }
  }

  let ending: Ending | undefined
  beforeRunEnd(vitest, async (allModules, unhandled, reason) => {
    ending = undefined
    const modules = allModules.filter((module) => projects.has(module.project.name))
    const isAskedFor = selection.expected.length + selection.excluded.length > 0
    if (modules.length === 0 && allModules.length > 0 && !isAskedFor) return
    const haveOwnTestsFailed = allModules.some(
      (module) => !modules.includes(module) && !module.ok(),
    )
    ending = await end(modules, unhandled, reason === 'interrupted', haveOwnTestsFailed)
    showVerdicts(vitest, modules, ending, isShown)
  })

  return {
    onTestRunEnd() {
      if (!ending) return
      const { runs, faults } = ending
      const single = runs.filter((run) => isShard || !isInSweep(run))
      const blocks = [
        ...single.map(({ summary, manifest, folder }) => formatScores(summary, manifest, folder)),
        ...(isShard ? [] : [...writeLeaderboards(single, config), ...writeSweeps(runs, config)]),
        ...faults.map((fault) => safeLines(redact(fault))),
        ...lastLinesOf(ending),
      ]
      output.write(
        `\n${(blocks.length > 0 ? blocks : ['This shard has no case to run.']).join('\n\n')}\n`,
      )
      overruleExitCode(exitCodeOf(ending))
      if (!isShard) addToStepSummary(ending)
    },
  }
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
