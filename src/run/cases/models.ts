import type { Case } from '../../benchmark/cases.ts'
import type { Endpoint, Role } from '../../config/endpoints.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { usageOfCall } from '../../contract/spend.ts'
import type { Gateway } from '../../model/gateway.ts'
import { createModel, type Model } from '../../model/model.ts'
import type { CallRecord } from '../../results/calls.ts'
import type { Journal } from '../../results/journal.ts'
import type { SpendLog } from '../../results/usage.ts'
import { redact } from '../../support/redact.ts'
import { carriedOver } from '../plan/replay.ts'
import type { Setup } from '../plan/setup.ts'
import { breakerOver } from './guards.ts'
import { pendingRecord } from './record.ts'

/**
 * A run's models. Scores that rest on replies since found to be damaged, or to be another model's,
 * are taken back: those cases become errors, which keep their hits and are redone by a resume.
 */
export interface Models extends Partial<Record<Role, Model>> {
  /** Checks the replies of earlier attempts at the run. */
  reviewJournal(): Promise<void>
  /** For a case that may have been in flight when one of its replies was found to be damaged. */
  withoutFlawed(item: Case, record: CaseRecord): CaseRecord
  /** A case that starts only now will not use the replies that were taken back. */
  forgetFlaw(item: Case): void
}

interface Selection {
  setup: Setup
  cases: Case[]
  shard?: object
}

interface Flaw {
  stage: Role
  message: string
}

export function createModels(
  selection: Selection,
  gateway: Gateway,
  journal: Journal,
  spend: SpendLog,
): Models {
  const { answerer, judgeEndpoint } = selection.setup
  const byId = new Map(selection.cases.map((item) => [item.id, item]))
  const cases = selectedInAllShards(selection).map(({ id }) => id)
  const flaws = new Map<string, Flaw>()

  function revoke(call: CallRecord, message: string | undefined): Flaw | undefined {
    const item = byId.get(call.case)
    if (!item || !message) return undefined
    const flaw = { stage: call.role, message: redact(message) }
    const record = journal.records.get(item.id) as CaseRecord
    if (restsOn(record, flaw)) journal.records.put(revoked(item, record, flaw))
    journal.calls.put({ ...call, valid: false })
    return flaw
  }

  function connect(endpoint: Endpoint): Model {
    const { role } = endpoint
    const model = createModel(endpoint, gateway, {
      cases,
      // A probe without a price would make the cost of a fully cached run unknown.
      overhead: {
        charge: (tokens, usd) =>
          usd && spend.add({ kind: 'probe', usage: usageOfCall(tokens, usd) }),
      },
      // Stored answers mostly have stored verdicts.
      besideProbe: () => (role === 'answer' ? models.judge?.identify() : undefined),
      // At once, so that a killed run keeps no such score.
      onCut(flawOf) {
        for (const call of journal.calls.values()) {
          const flaw = call.valid && call.role === role && revoke(call, flawOf(call))
          if (flaw && flaws.get(call.case)?.stage !== 'answer') flaws.set(call.case, flaw)
        }
      },
    })
    const breaker = breakerOver(
      journal.calls,
      (call) => call.role === role && call.valid,
      gateway.stop,
    )
    return { ...model, ask: (request) => breaker(() => model.ask(request)) }
  }

  const models: Partial<Record<Role, Model>> = {
    answer: answerer.model && connect(answerer.model.endpoint),
    judge: judgeEndpoint && connect(judgeEndpoint),
  }
  return {
    ...models,
    async reviewJournal() {
      for (const call of journal.calls.values()) {
        if (call.valid) revoke(call, await models[call.role]?.flawOf(call))
      }
    },
    forgetFlaw: (item) => void flaws.delete(item.id),
    withoutFlawed(item, record) {
      const flaw = flaws.get(item.id)
      return flaw && restsOn(record, flaw) ? revoked(item, record, flaw) : record
    },
  }
}

function restsOn({ answer, status }: CaseRecord, { stage }: Flaw): boolean {
  return stage === 'answer' ? answer !== null : status === 'scored'
}

function revoked(item: Case, record: CaseRecord, error: Flaw): CaseRecord {
  const { usage, queries } = record
  // An agent's hits rest on its replies too.
  if (queries && error.stage === 'answer') return { ...pendingRecord(item), usage, error }
  return { ...pendingRecord(item), ...carriedOver(record, error.stage), usage, error }
}

/** A shard that runs the whole of its scenarios is taken for a part of an unfiltered run. */
function selectedInAllShards({ setup, cases, shard }: Selection): Case[] {
  if (!shard) return cases
  const scenarios = new Set(cases.map(({ scenario }) => scenario))
  const share = setup.cases.filter(({ scenario }) => scenarios.has(scenario))
  return share.length === cases.length ? setup.cases : cases
}
