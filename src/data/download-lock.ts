import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, UserError } from '../support/errors.ts'

const POLL_MS = 250

/** One process at a time downloads a file. The lock of a killed one expires in ten seconds. */
export async function withLock(
  target: string,
  log: (line: string) => void,
  work: (takenOver: AbortSignal) => Promise<void>,
): Promise<void> {
  // Loading it installs signal handlers, which a run without downloads has no use for.
  const { default: lockfile } = await import('proper-lockfile')
  const held = new AbortController()
  const onCompromised = (): void =>
    held.abort(new UserError(`Another process took over the download of ${target}. Run again.`))
  for (let attempt = 1; ; attempt++) {
    const release = await lockfile
      .lock(target, { realpath: false, onCompromised })
      .catch((error) => {
        if (codeOf(error) !== 'ELOCKED') throw error
      })
    if (release) return work(held.signal).finally(() => held.signal.aborted || release())
    if (attempt === 1) log(`Waiting for another download of ${target}`)
    await sleep(POLL_MS)
  }
}
