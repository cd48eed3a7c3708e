// Ways in which a run that cannot succeed is stopped before it has been paid for.
import type { Case } from '../../benchmark/cases.ts'
import type { Stop } from '../../calls/stop.ts'
import { type Breaker, createBreaker } from '../../calls/stop.ts'
import type { Ledger } from '../../results/ledger.ts'
import type { Found } from '../answerers/answerer.ts'

export const GUARDED_SEARCHES = 10

/** Passes on what a case has found, once that case may go on. Throws if the run has stopped. */
export type EmptyGuard = (item: Case, finding: Promise<Found>) => Promise<Found>

/**
 * Empty ingestion looks like success, so nothing is paid for until a search has found something.
 * With fewer planned searches than it takes to tell, there is no guard.
 */
export function createEmptyGuard(planned: Case[], stop: Stop): EmptyGuard {
  let empty = 0
  let searchesLeft = planned.filter(searches).length
  let isSettled = false
  let settle = (): void => {}
  const settled = new Promise<void>((resolve) => {
    settle = () => {
      isSettled = true
      resolve()
    }
  })
  stop.signal.addEventListener('abort', settle)

  /** `undefined` for a search that failed. */
  function count(hitCount: number | undefined): void {
    searchesLeft--
    if (hitCount === 0) empty++
    if (hitCount || empty + searchesLeft < GUARDED_SEARCHES) settle()
    if (isSettled || empty < GUARDED_SEARCHES) return
    stop.request(
      `The first ${GUARDED_SEARCHES} searches were all empty, so the adapter seems to store nothing. ` +
        'Try `memtrial check <adapter>`. If this is expected, set MEMTRIAL_ALLOW_EMPTY_SEARCHES=1.',
    )
  }

  return async (item, finding) => {
    if (!searches(item)) return finding
    const found = await finding.catch((error) => {
      count(undefined)
      throw error
    })
    const { answer, queries } = found.fields
    // A backend's own answer need not show its memories.
    count(answer === undefined || queries ? found.memories?.length : 1)
    if (found.memories?.length !== 0) return found
    await settled
    // An empty result that stopped the run is not one to resume from.
    stop.check()
    return found
  }
}

/** Listing what a step added is no search. */
function searches({ question }: Case): boolean {
  return question.task !== 'list'
}

/**
 * Stops the run if the first calls of a kind all fail, unless an entry shows that one has worked.
 * Errors seldom say whether they will pass, so any that outlasts the retries counts.
 */
export function breakerOver<Entry>(
  ledger: Ledger<Entry>,
  hasWorked: (entry: Entry) => boolean,
  stop: Stop,
): Breaker {
  return createBreaker({
    stop,
    counts: ({ kind }) => kind !== 'fatal',
    hasWorked() {
      for (const entry of ledger.values()) if (hasWorked(entry)) return true
      return false
    },
  })
}
