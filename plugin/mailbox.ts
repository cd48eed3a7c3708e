import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export interface StartedRun {
  folder: string
  benchmark: string
  /** By which the later runs of a sweep find it. */
  storeKey?: string
  /** Why it ended early, once it has ended. */
  stopped?: string
}

/**
 * What the processes of one command tell each other, through files: Vitest's own messages lag, and
 * are lost when a worker is killed.
 */
export interface Mailbox {
  requestStop(): void
  isStopRequested(): boolean
  spentUsd(): number
  addSpentUsd(usd: number): void
  announce(run: StartedRun): void
  /** Every announcement since the runs were last taken. */
  peekRuns(): StartedRun[]
  /** The runs since the last call, in the order of starting. Also withdraws a stop. */
  takeRuns(): StartedRun[]
}

export function openMailbox(folder: string): Mailbox {
  const paths = {
    stop: join(folder, 'stop'),
    spent: join(folder, 'spent'),
    runs: join(folder, 'runs'),
  }
  const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '')
  function peekRuns(): StartedRun[] {
    const lines = read(paths.runs).split('\n').slice(0, -1)
    return lines.map((line) => JSON.parse(line))
  }
  return {
    requestStop: () => writeFileSync(paths.stop, ''),
    isStopRequested: () => existsSync(paths.stop),
    spentUsd: () =>
      read(paths.spent)
        .split('\n')
        .reduce((sum, usd) => sum + Number(usd), 0),
    addSpentUsd: (usd) => appendFileSync(paths.spent, `${usd}\n`),
    announce: (run) => appendFileSync(paths.runs, `${JSON.stringify(run)}\n`),
    peekRuns,
    takeRuns() {
      const announced = peekRuns()
      rmSync(paths.runs, { force: true })
      rmSync(paths.stop, { force: true })
      return [...new Map(announced.map((run) => [run.folder, run])).values()]
    },
  }
}
