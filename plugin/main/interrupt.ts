import type { Reporter, Vitest } from 'vitest/node'
import type { Mailbox } from '../mailbox.ts'
import { takeOverStopping } from '../vitest-internals.ts'

// npm and npx pass a terminal's Ctrl-C on, so that one key press arrives twice.
const ECHO_MS = 1000

/** Vitest exits at once on a signal. During a run, the paid calls in flight get to finish first. */
export function createInterruptHandler(vitest: Vitest, mailbox: Mailbox): Reporter {
  let restore: (() => void) | undefined
  let first: { signal: NodeJS.Signals; atMs: number } | undefined

  function onSignal(signal: NodeJS.Signals): void {
    if (first && performance.now() - first.atMs > ECHO_MS) process.exit(130)
    if (first) return
    first = { signal, atMs: performance.now() }
    process.stderr.write(
      '\nStopping once the calls in flight are saved. Press Ctrl-C again to stop now.\n',
    )
    mailbox.requestStop()
    void vitest.cancelCurrentRun('keyboard-input')
  }

  return {
    onTestModuleQueued() {
      restore ??= takeOverStopping(vitest, onSignal, mailbox.requestStop)
    },
    onTestRunEnd() {
      restore?.()
      restore = undefined
      if (first && vitest.config.watch) process.emit(first.signal, first.signal)
      first = undefined
    },
  }
}
