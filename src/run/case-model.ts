import type { JudgeRequest } from '../benchmark/types.ts'
import type { Role } from '../config/endpoints.ts'
import { charactersOf, type Exchange } from '../model/model.ts'
import { withoutContext } from '../results/calls.ts'
import type { CaseRecord, ModelUsage } from '../results/schema.ts'
import { addUsage } from '../results/usage.ts'
import { extend } from '../support/extend.ts'
import type { RunContext } from './context.ts'
import { callKey } from './journal.ts'

// No tokenizer packs this many characters of ordinary text into a token.
const CUT_CHARACTERS_PER_TOKEN = 8
const MIN_CUT_CHARACTERS = 16_000

export type Ask = <Value>(role: Role, request: JudgeRequest<Value>, vote?: number) => Promise<Value>

/** Asks the models for one case, journalling each reply and booking it on the record. */
export function createAsk(
  { models, journal }: RunContext,
  record: CaseRecord,
  context: string,
): Ask {
  function book(role: Role, request: JudgeRequest<unknown>, exchange: Exchange): void {
    const { reply, cached, valid, durationMs } = exchange
    record.usage[role] = addUsage(record.usage[role], usageOf(exchange))
    if (!cached) record.timings[`${role}Ms`] = (record.timings[`${role}Ms`] ?? 0) + durationMs
    if (role === 'judge') record.judgeReplies = [...(record.judgeReplies ?? []), reply.text]
    if (role === 'judge' || !valid) return

    const sent = charactersOf(request.messages)
    const seen = (reply.usage?.inputTokens || Infinity) * CUT_CHARACTERS_PER_TOKEN
    if (reply.finishReason === 'length') record.flags = ['answer-cut']
    if (sent > Math.max(seen, MIN_CUT_CHARACTERS))
      record.flags = [...(record.flags ?? []), 'prompt-cut']
  }

  return (role, request, vote) => {
    const model = models[role]
    if (!model) throw new Error(`This run has no ${role} model.`)
    const recall = (key: string): Exchange | undefined => journal.calls.get(callKey(record.id, key))
    function observe(exchange: Exchange, recalled: boolean): void {
      if (!recalled) {
        journal.calls.put({
          case: record.id,
          role,
          messages: withoutContext(request.messages, context),
          ...exchange,
        })
      }
      book(role, request, exchange)
    }
    return model.ask(extend(request, { vote, recall, observe }))
  }
}

function usageOf({ reply, cached, costUsd }: Exchange): ModelUsage {
  return {
    calls: 1,
    cachedCalls: Number(cached),
    inputTokens: reply.usage?.inputTokens ?? null,
    outputTokens: reply.usage?.outputTokens ?? null,
    costUsd: cached ? 0 : costUsd,
    savedUsd: cached ? costUsd : 0,
    servedModel: reply.model ?? undefined,
  }
}
