import { redact } from './redact.ts'
import { safeLines } from './terminal-text.ts'

export interface Log {
  info(message: string): void
  /** Drops a message that it has printed before. */
  once(message: string): void
  debug(message: string): void
}

/** Prints without secrets or control characters, on stderr so that stdout stays data. */
export function createLog(settings: { debug: boolean }, belowProgress = false): Log {
  const printed = new Set<string>()
  const clearLine = belowProgress ? '\r\x1b[K' : ''
  const info = (message: string): void => {
    process.stderr.write(`${clearLine}${safeLines(redact(message))}\n`)
  }
  return {
    info,
    once(message) {
      if (!printed.has(message)) info(message)
      printed.add(message)
    },
    debug(message) {
      if (settings.debug) info(`[debug] ${message}`)
    },
  }
}
