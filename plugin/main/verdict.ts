import { formatGate } from '../../reporters/terminal.ts'
import type { Run } from '../../src/results/run-folder.ts'
import { EXIT_CODES } from '../../src/support/errors.ts'
import { oneLine } from '../../src/support/terminal-text.ts'

/** How a whole command ended. */
export interface Outcome {
  runs: Run[]
  /** What went wrong outside the runs' cases. */
  faults: string[]
  /** A sentence for each gate whose benchmark the user's filters left out. */
  unapplied: string[]
  haveOwnTestsFailed: boolean
}

export function exitCodeOf({ runs, faults, haveOwnTestsFailed }: Outcome): number {
  return Math.max(
    faults.length > 0 ? EXIT_CODES.incomplete : Number(haveOwnTestsFailed),
    ...runs.map(exitCodeOfRun),
  )
}

/** The verdicts, the worst last. They never read as a pass where the exit code is not 0. */
export function lastLinesOf(outcome: Outcome): string[] {
  const commandFailed = exitCodeOf(outcome) !== EXIT_CODES.passed
  const verdicts = outcome.runs
    .toSorted((a, b) => exitCodeOfRun(a) - exitCodeOfRun(b))
    .map(({ summary }) => formatGate({ ...summary, gate: { ...summary.gate, commandFailed } }))
  const remarks = closingRemarksOf(outcome).map((remark) => `  ${oneLine(remark)}`)
  return remarks.length > 0 ? [...verdicts, remarks.join('\n')] : verdicts
}

/** What no run's own verdict says. */
export function closingRemarksOf({
  runs,
  faults,
  unapplied,
  haveOwnTestsFailed,
}: Outcome): string[] {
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
