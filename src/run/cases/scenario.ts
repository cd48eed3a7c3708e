import { setImmediate as pause } from 'node:timers/promises'
import { type Case, sessionsThrough } from '../../benchmark/cases.ts'
import type { Release } from '../../calls/limiter.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { groupBy } from '../../support/collections.ts'
import { declarePublic } from '../../support/redact.ts'
import { withSpeaker } from '../../text/render.ts'
import type { RunContext } from '../context.ts'
import type { Backend } from '../stores/backend.ts'
import { createBorrowedKeeper } from '../stores/borrowed-stores.ts'
import { createHitReader } from '../stores/hits.ts'
import { idPrefixOf } from '../stores/opaque.ts'
import type { Site, StoreKeeper } from '../stores/site.ts'
import { createStoreKeeper } from '../stores/store-keeper.ts'
import { failCase, finishCase, save } from './case.ts'
import { pendingRecord } from './record.ts'
import { createSearcher, type Found } from './search.ts'

// Beyond this, the report's conversation browser would leave a history out anyway.
const MAX_KEPT_CHARACTERS = 2_000_000

export interface ScenarioJob {
  /** The scenario's cases that still need the backend, in order. */
  cases: [Case, ...Case[]]
  /** Ingest afresh, whatever an earlier attempt left. */
  isRestart: boolean
  /** Gets each case once, as soon as the backend's part is done. */
  deliver(id: string, ending: CaseRecord | Promise<CaseRecord>): void
}

/** Ingests one scenario step by step, and searches for each step's cases before the next. */
export async function runScenario(
  context: RunContext,
  backend: Backend,
  job: ScenarioJob,
): Promise<void> {
  const { settings, admission, emptyGuard, breakers } = context
  const waiting = new Set(job.cases)
  let isDone = true

  function deliver(item: Case, ending: CaseRecord | Promise<CaseRecord>): void {
    waiting.delete(item)
    job.deliver(item.id, ending)
  }

  function fail(item: Case, stage: 'ingest' | 'search', error: unknown): void {
    isDone = false
    if (isGuarded(item)) emptyGuard.after(undefined)
    deliver(item, failCase(context, pendingRecord(item), stage, error))
  }

  async function goOn(
    item: Case,
    { memories, fields }: Found,
    release: Release,
  ): Promise<CaseRecord> {
    try {
      const cleared =
        isGuarded(item) && emptyGuard.after(fields.answer === undefined ? memories?.length : 1)
      if (memories?.length === 0) {
        await cleared
        // An empty result that stopped the run is not one to resume from.
        if (context.stop.reason) return pendingRecord(item)
      }
      const record = Object.assign(pendingRecord(item), fields)
      // The hits are saved apart only if the case has to wait for a model.
      const interim = setImmediate(() => save(context, record))
      const finishing = finishCase(context, item.question, record, memories)
      return await finishing.finally(() => clearImmediate(interim))
    } finally {
      release()
    }
  }

  async function searchStep(
    site: Site,
    keeper: StoreKeeper,
    stepIndex: number,
    cases: Case[],
  ): Promise<void> {
    const needsBefore = stepIndex > 0 && cases.some(({ question }) => question.task === 'list')
    const storedBefore = needsBefore ? (await keeper.through(stepIndex - 1)).stored : []
    const ready = await breakers.ingest(() => keeper.through(stepIndex))
    if (settings.until === 'ingest') {
      for (const item of cases)
        deliver(item, save(context, { ...pendingRecord(item), status: 'scored', error: undefined }))
      return
    }
    const search = createSearcher(site, {
      ...ready,
      storedBefore,
      sessionCount: sessionsThrough(site.scenario, stepIndex),
    })
    const searches = cases.map(async (item) => {
      const release = await admission.acquire()
      try {
        // Without a pause, a run that never waits could not be interrupted or show progress.
        await pause()
        const find = () => search(item.question)
        deliver(item, goOn(item, await (isGuarded(item) ? breakers.search(find) : find()), release))
      } catch (error) {
        release()
        fail(item, 'search', error)
      }
    })
    await Promise.all(searches)
  }

  const leave = await context.residency.acquire()
  let keeper: StoreKeeper | undefined
  try {
    const site = await enter(context, backend, job.cases[0])
    keeper = context.borrowed
      ? createBorrowedKeeper(site, context.borrowed)
      : createStoreKeeper(site, !job.isRestart)
    for (const [stepIndex, cases] of groupBy(job.cases, (item) => item.stepIndex)) {
      await searchStep(site, keeper, stepIndex, cases)
    }
  } catch (error) {
    for (const item of waiting) fail(item, 'ingest', error)
  } finally {
    await keeper?.release(isDone)
    leave()
  }
}

/** Listing what a step added is no search. */
export function isGuarded({ question }: Case): boolean {
  return question.task !== 'list'
}

async function enter(
  context: RunContext,
  backend: Backend,
  { scenario, scenarioIndex }: Case,
): Promise<Site> {
  const { stop, settings, setup, journal } = context
  stop.check()
  const history = await scenario.sessions()
  declarePublic(history.flatMap(({ turns }) => turns.map(withSpeaker)))
  const idPrefix = idPrefixOf(setup.benchmark.name, scenario.id)
  const isKept =
    (settings.reportConversations ?? setup.dataset.shareable) &&
    scenario.characters <= MAX_KEPT_CHARACTERS
  if (isKept && !journal.conversations.has(scenario.id))
    journal.conversations.put({ scenario: scenario.id, sessions: history })
  return {
    context,
    backend,
    scenario,
    index: scenarioIndex,
    history,
    idPrefix,
    readHits: createHitReader(history, idPrefix),
  }
}
