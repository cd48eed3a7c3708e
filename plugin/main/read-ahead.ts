import { type Compactor, createCompactor } from '../../src/analysis/compact.ts'
import { loadDistributions } from '../../src/analysis/stats/distributions.ts'
import type { Session } from '../session.ts'

/** Uses the main process's idle time to read the records of the run in progress. */
export interface ReadAhead {
  /** Requests that come together lead to one read. */
  request(): void
  /** Hands over what was read, if it is of this folder. */
  take(folder: string): Compactor | undefined
}

export function createReadAhead(session: Session): ReadAhead {
  // Only the latest run is held, since a command may have dozens.
  let latest: { folder: string; compactor: Compactor } | undefined
  let isRequested = false

  function read(): void {
    isRequested = false
    try {
      const folder = session.runs().at(-1)?.folder
      if (!folder) return
      if (latest?.folder !== folder) latest = { folder, compactor: createCompactor(folder) }
      latest.compactor.readAhead()
      loadDistributions()
    } catch {
      // The run's end reads all again, and reports what is wrong.
      latest = undefined
    }
  }

  return {
    request() {
      if (!isRequested) setImmediate(read)
      isRequested = true
    },
    take(folder) {
      if (latest?.folder !== folder) return undefined
      const { compactor } = latest
      latest = undefined
      return compactor
    },
  }
}
