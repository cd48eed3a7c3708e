import type { Role } from '../../config/endpoints.ts'
import type { CaseRecord, ModelUsage } from '../../contract/record.ts'
import { addUsage, usageOfCall } from '../../contract/spend.ts'
import type { Account, Exchange } from '../../model/exchange.ts'
import { isCut } from '../../model/reading.ts'
import { withoutContext } from '../../results/calls.ts'
import { callKey, type Journal } from '../../results/journal.ts'
import type { Ask } from '../answerers/answerer.ts'
import type { Models } from './models.ts'

type Flag = NonNullable<CaseRecord['flags']>[number]

/** Asks the models for one case, journalling each reply and booking it on the record. */
export function createAsk(
  { models, journal }: { models: Models; journal: Journal },
  record: CaseRecord,
  context = '',
): Ask {
  function book(role: Role, exchange: Exchange): void {
    const { reply, cached, durationMs } = exchange
    record.usage[role] = addUsage(record.usage[role], usageOf(exchange))
    if (!cached) record.timings[`${role}Ms`] = (record.timings[`${role}Ms`] ?? 0) + durationMs
    if (role === 'judge') record.judgeReplies = [...(record.judgeReplies ?? []), reply.text]
    const flags = flagsOf(role, exchange)
    if (flags.length > 0) record.flags = [...new Set([...(record.flags ?? []), ...flags])]
  }

  return (role, request, vote) => {
    const model = models[role]
    if (!model) throw new Error(`This run has no ${role} model.`)
    const account: Account = {
      recall: (key) => journal.calls.get(callKey(record.id, key)),
      observe(exchange, recalled) {
        if (!recalled) {
          const messages = withoutContext(request.messages, context)
          journal.calls.put({ case: record.id, role, messages, ...exchange })
        }
        book(role, exchange)
      },
      charge(usage, costUsd) {
        record.usage[role] = addUsage(record.usage[role], usageOfCall(usage, costUsd))
      },
    }
    return model.ask({ vote, account, ...request })
  }
}

function flagsOf(role: Role, { reply, valid, replaced, unconfirmed }: Exchange): Flag[] {
  if (!valid) return []
  const subject = role === 'answer' ? 'answer' : 'verdict'
  const flags: Flag[] = []
  if (isCut(reply)) flags.push('answer-cut')
  if (replaced) flags.push(`${subject}-replaced`)
  if (unconfirmed) flags.push(`${subject}-unconfirmed`)
  return flags
}

function usageOf({ reply, cached, costUsd }: Exchange): ModelUsage {
  const usage = usageOfCall(reply.usage, costUsd, cached)
  usage.servedModel = reply.model ?? undefined
  return usage
}
