import type { Reporter, Vitest } from 'vitest/node'
import type { Session } from '../session.ts'

const SIGNALS = ['SIGINT', 'SIGTERM'] as const
// npm and npx pass a terminal's Ctrl-C on, so that one key press arrives twice.
const ECHO_MS = 1000

/** Vitest exits at once on a signal. During a run, the paid calls in flight get to finish first. */
export function createInterruptHandler(vitest: Vitest, session: Session): Reporter {
  let restore: (() => void) | undefined
  let first: { signal: NodeJS.Signals; atMs: number } | undefined

  function onSignal(signal: NodeJS.Signals): void {
    if (first && performance.now() - first.atMs > ECHO_MS) process.exit(130)
    if (first) return
    first = { signal, atMs: performance.now() }
    process.stderr.write(
      '\nStopping once the calls in flight are saved. Press Ctrl-C again to stop now.\n',
    )
    session.requestStop()
    void vitest.cancelCurrentRun('keyboard-input')
  }

  function takeSignals(): () => void {
    const displaced = SIGNALS.map((signal) => ({ signal, listeners: process.rawListeners(signal) }))
    for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, onSignal)
    return () => {
      for (const { signal, listeners } of displaced) {
        for (const listener of listeners) process.on(signal, listener as () => void)
        process.off(signal, onSignal)
      }
    }
  }

  return {
    onTestModuleQueued() {
      // Vitest drops its cancel listeners after onTestRunStart.
      vitest.onCancel(session.requestStop)
      restore ??= takeSignals()
    },
    onTestRunEnd() {
      restore?.()
      restore = undefined
      if (first && vitest.config.watch) process.emit(first.signal, first.signal)
      first = undefined
    },
  }
}
