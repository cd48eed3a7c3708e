// Puts what only a run's end can tell into Vitest's own results: its UI, JSON and JUnit.
import { join, relative } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { Reporter, TestCase, TestModule, Vitest } from 'vitest/node'
import wrapAnsi from 'wrap-ansi'
import { gateStory } from '../../reporters/content/gate.ts'
import { describeCounts, describeFallbacks } from '../../reporters/content/run.ts'
import { formatGate, formatScores } from '../../reporters/terminal.ts'
import { formatValue } from '../../reporters/text/plain.ts'
import { SCREEN_COLUMNS } from '../../reporters/text/terminal.ts'
import { describeCause } from '../../src/analysis/diagnosis/cause.ts'
import { nameAt, pointIn } from '../../src/config/sweep.ts'
import { FILES, type Run } from '../../src/results/run-folder.ts'
import { redact } from '../../src/support/redact.ts'
import { oneLine, safeLines } from '../../src/support/terminal-text.ts'
import { fileReportOf, GATE_ERROR, RUN_ERROR, WRONG_ANSWER } from '../channel.ts'
import { type Row, setHeading } from '../vitest-internals.ts'
import { type Ending, exitCodeOf, faultsOf } from './ending.ts'

/** With `isShown`, a person will look at the results in Vitest UI. */
export function showVerdicts(
  vitest: Vitest,
  modules: TestModule[],
  ending: Ending,
  isShown: boolean,
): void {
  const commandFailed = exitCodeOf(ending) !== 0
  for (const module of modules) {
    const run = ending.runs.find((other) => isRunOf(module, other))
    // A merge's cases have their causes from their shards.
    const isRepeated = run?.manifest.repeat ?? run?.manifest.repeats
    if (run && !isRepeated && !vitest.config.mergeReports) addCauses(module, run)
    // Elsewhere the tests stay one for each question, unless something must turn red.
    if (!isShown && !commandFailed) continue
    const ownFaults = faultsOf([module], [])
    const faults = ownFaults.length > 0 ? ownFaults : ending.faults
    const rows = run ? rowsOf(run, commandFailed, faults) : [faultRow(faults)]
    const shown = rows.filter(({ failure }) => isShown || failure)
    if (shown.length > 0) setHeading(vitest, module, run ? scoresOf(run) : 'No score', shown)
  }
}

/** Keeps the first place in a live UI for the verdict. */
export function awaitVerdicts(vitest: Vitest, projects: Set<string>): Reporter {
  return {
    onTestModuleCollected(module) {
      if (projects.has(module.project.name)) setHeading(vitest, module, 'Scores follow', [])
    },
  }
}

function isRunOf(module: TestModule, { summary, manifest }: Run): boolean {
  const { benchmark, label, point } = fileReportOf(module.meta()) ?? {}
  const own = pointIn(manifest.sweep, {
    topK: summary.topK,
    split: String(manifest.settings.split),
  })
  if (nameAt('', { ...point, repeat: undefined }) !== nameAt('', own)) return false
  return benchmark === summary.benchmark && (label === summary.adapter || label === 'replay')
}

function faultRow(faults: string[]): Row {
  if (faults.length === 0) return { name: 'No case is selected' }
  const text = safeLines(redact(faults.join('\n')))
  const failure = { name: RUN_ERROR, message: wrap(`\n${text}`) }
  return { name: `Stopped: ${text.split('\n')[0]}`, failure }
}

/** The UI does not wrap, and the terminal leaves some lines long. */
function wrap(text: string): string {
  return wrapAnsi(text, SCREEN_COLUMNS, { trim: false })
}

/** Always three, since an open page keeps the rows of the run before. */
function rowsOf(run: Run, commandFailed: boolean, faults: string[]): Row[] {
  const [fallbacks = 'No fallbacks'] = describeFallbacks(run.summary)
  const rows = [
    faults.length > 0 && run.summary.complete ? faultRow(faults) : verdictRow(run, commandFailed),
    { name: fallbacks },
    { name: `Report: ${relative('.', join(run.folder, FILES.html))}` },
  ]
  return rows.map((row) => ({ ...row, name: oneLine(row.name) }))
}

function verdictRow({ summary, manifest, folder }: Run, commandFailed: boolean): Row {
  const judged = { ...summary, gate: { ...summary.gate, commandFailed } }
  const screen = `\n${formatGate(judged)}\n\n${formatScores(summary, manifest, folder)}`
  const message = wrap(stripVTControlCharacters(screen))
  if (!summary.complete)
    return { name: `Stopped: ${summary.problems[0]}`, failure: { name: RUN_ERROR, message } }

  const { title, checks } = gateStory(judged)
  const check = checks.find(({ tone }) => tone === 'bad') ?? checks[0]
  const name = check ? `${title}: ${check.text}` : title
  const isRed = ['failed', 'refused'].includes(summary.gate.status)
  return isRed ? { name, failure: { name: GATE_ERROR, message } } : { name, details: message }
}

function scoresOf({ summary, manifest }: Run): string {
  const scores = [...new Set([summary.headline, 'evidenceRecall'])].flatMap((name) => {
    const value = summary.metrics[name]?.value ?? null
    const spec = manifest.metrics.find((other) => other.name === name)
    return value === null ? [] : `${name} ${formatValue(value, spec)}`
  })
  return oneLine([...scores, describeCounts(summary)].join(', '))
}

/** A cause is settled only once all of a scenario's searches are known. */
function addCauses(module: TestModule, { records }: Run): void {
  const causes = new Map(records.map(({ id, cause }) => [oneLine(id), cause]))
  for (const test of module.children.allTests()) {
    const { parent, name } = test
    const cause = parent.type === 'suite' && causes.get(`${parent.name}/${name.split(' [')[0]}`)
    if (cause) addCause(test, describeCause(cause))
  }
}

function addCause(test: TestCase, cause: string): void {
  const meta = test.meta() as { memtrial?: unknown }
  const error = test.result().errors?.find(({ name }) => name === WRONG_ANSWER)
  const [annotation] = test.annotations()
  // A sheet starts on a line of its own.
  if (error?.message.startsWith('\n')) error.message = `cause: ${cause}${error.message}`
  else if (error) error.message += `\nCause: ${cause}`
  else if (typeof meta.memtrial === 'string') meta.memtrial = `Cause     ${cause}\n${meta.memtrial}`
  else if (annotation) annotation.message += `\nCause: ${cause}`
}
