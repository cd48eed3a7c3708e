import type { Stop } from '../../calls/stop.ts'

export const GUARDED_SEARCHES = 10

/** Empty ingestion looks like success, so nothing is paid for until a search has found something. */
export interface EmptyGuard {
  /** Counts a search; `undefined` if it failed. Resolves once its case may go on or the run has stopped. */
  after(hitCount: number | undefined): Promise<void>
}

/** With fewer planned searches than it takes to tell, there is no guard. */
export function createEmptyGuard(plannedSearches: number, stop: Stop): EmptyGuard {
  let empty = 0
  let searchesLeft = plannedSearches
  let isSettled = false
  let settle = (): void => {}
  const settled = new Promise<void>((resolve) => {
    settle = () => {
      isSettled = true
      resolve()
    }
  })
  stop.signal.addEventListener('abort', settle)
  return {
    after(hitCount) {
      searchesLeft--
      if (hitCount === 0) empty++
      if (hitCount || empty + searchesLeft < GUARDED_SEARCHES) settle()
      if (!isSettled && empty >= GUARDED_SEARCHES) {
        stop.request(
          `The first ${GUARDED_SEARCHES} searches were all empty, so the adapter seems to store nothing. ` +
            'Try `memtrial check <adapter>`. If this is expected, set MEMTRIAL_ALLOW_EMPTY_SEARCHES=1.',
        )
      }
      return settled
    },
  }
}
