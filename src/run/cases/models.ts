import type { Case } from '../../benchmark/cases.ts'
import type { Endpoint } from '../../config/endpoints.ts'
import type { CaseRecord } from '../../contract/record.ts'
import type { Gateway } from '../../model/gateway.ts'
import { createModel, type Model } from '../../model/model.ts'
import type { Journal } from '../../results/journal.ts'
import { redact } from '../../support/redact.ts'
import type { RunContext } from '../context.ts'
import { carriedOver } from '../plan/replay.ts'
import type { Setup } from '../plan/setup.ts'
import { withBreaker } from './first-failures.ts'
import { pendingRecord } from './record.ts'

interface Selection {
  setup: Setup
  cases: Case[]
  shard?: object
}

export function createModels(
  run: Selection & { shared: Gateway },
  journal: Journal,
): RunContext['models'] {
  const { setup, shared } = run
  const cases = selectedInAllShards(run).map(({ id }) => id)
  const connect = (endpoint: Endpoint | undefined): Model | undefined =>
    endpoint &&
    withBreaker(createModel(endpoint, shared, { cases }), endpoint.role, journal, shared.stop)
  return { answer: connect(setup.answerEndpoint), judge: connect(setup.judgeEndpoint) }
}

/** A shard that runs the whole of its scenarios is taken for a part of an unfiltered run. */
function selectedInAllShards({ setup, cases, shard }: Selection): Case[] {
  if (!shard) return cases
  const scenarios = new Set(cases.map(({ scenario }) => scenario))
  const share = setup.cases.filter(({ scenario }) => scenarios.has(scenario))
  return share.length === cases.length ? setup.cases : cases
}

/**
 * Takes back the scores that rest on replies since found to be damaged, or to be another model's.
 * Those cases become errors, which keep their hits and are redone by a resume.
 */
export async function revokeFlawed(
  { journal, models }: Pick<RunContext, 'journal' | 'models'>,
  cases: readonly Case[],
): Promise<void> {
  const byId = new Map(cases.map((item) => [item.id, item]))
  for (const call of journal.calls.values()) {
    const item = byId.get(call.case)
    const flaw = call.valid && (await models[call.role]?.flawOf(call))
    if (!item || !flaw) continue
    const record = journal.records.get(item.id) as CaseRecord
    const restsOnIt = call.role === 'answer' ? record.answer !== null : record.status === 'scored'
    if (restsOnIt) {
      journal.records.put({
        ...pendingRecord(item),
        ...carriedOver(record, call.role),
        usage: record.usage,
        error: { stage: call.role, message: redact(flaw) },
      })
    }
    journal.calls.put({ ...call, valid: false })
  }
}
