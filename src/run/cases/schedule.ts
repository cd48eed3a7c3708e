import { setImmediate } from 'node:timers/promises'
import type { Case } from '../../benchmark/cases.ts'
import type { Scenario } from '../../contract/benchmark.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { readMemories } from '../../results/run-folder.ts'
import { groupBy } from '../../support/collections.ts'
import type { RunContext } from '../context.ts'
import type { Backend } from '../stores/backend.ts'
import { finishCase } from './case.ts'
import { isSearched } from './record.ts'
import { runScenario, type ScenarioJob } from './scenario.ts'

export interface Schedule {
  /** How a case ended. The first case of a scenario to ask starts that scenario's ingestion. */
  run(item: Case): Promise<CaseRecord>
  /** Resolves when nothing is in flight. */
  drain(): Promise<void>
}

export interface Work {
  /** The cases that need the backend. The others go on from their records. */
  unsearched: Case[]
  restarted: Set<Scenario>
}

export function createSchedule(
  context: RunContext,
  backend: Backend | undefined,
  work: Work,
): Schedule {
  const unstarted = groupBy(work.unsearched, (item) => item.scenario)
  const endings = new Map<string, Promise<CaseRecord>>()
  const inFlight = new Set<Promise<unknown>>()

  function track<Value>(promise: Promise<Value>): Promise<Value> {
    const untrack = (): boolean => inFlight.delete(promise)
    inFlight.add(promise)
    promise.then(untrack, untrack)
    return promise
  }

  function start(cases: Case[], backend: Backend): void {
    const resolvers = new Map<string, (ending: CaseRecord | Promise<CaseRecord>) => void>()
    for (const { id } of cases)
      endings.set(id, track(new Promise((resolve) => resolvers.set(id, resolve))))
    const job: ScenarioJob = {
      cases: cases as ScenarioJob['cases'],
      isRestart: cases.some(({ scenario }) => work.restarted.has(scenario)),
      deliver(id, ending) {
        resolvers.get(id)?.(ending)
        // A record is large, and a resolver would keep it alive.
        resolvers.delete(id)
      },
    }
    track(runScenario(context, backend, job))
  }

  function fromRecord({ id, question }: Case): Promise<CaseRecord> {
    return context.admission.run(async () => {
      await setImmediate()
      const record = context.journal.records.get(id) as CaseRecord
      if (record.status === 'scored' || !isSearched(record)) return record
      return finishCase(context, question, record, readMemories(context.folder, record))
    })
  }

  return {
    run(item) {
      const cases = unstarted.get(item.scenario)
      unstarted.delete(item.scenario)
      if (cases && backend) start(cases, backend)
      const ending = endings.get(item.id)
      endings.delete(item.id)
      return ending ?? track(fromRecord(item))
    },
    async drain() {
      while (inFlight.size > 0) await Promise.allSettled(inFlight)
    },
  }
}
