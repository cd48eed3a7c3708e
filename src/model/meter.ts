import { toCallError } from '../calls/failure.ts'
import type { Price } from '../config/schema.ts'
import { type CallError, codeOf } from '../support/errors.ts'
import { estimateTokens } from '../text/tokens.ts'
import type { Budget, Quote } from './budget.ts'
import {
  type Bill,
  BilledError,
  PROBE_TOKENS,
  REASONING_TOKENS,
  type Reply,
  type TokenUsage,
} from './exchange.ts'
import { CAUTIOUS_PRICE, isLocal, type Target, tariffAt, tariffOf } from './prices.ts'

/** For estimates, before a reply is known. */
export const TYPICAL_OUTPUT_TOKENS = 60

const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|EPROTO|CERT|SIGNATURE|SSL|TLS/
// A gateway gave up waiting, and the model behind it went on.
const GATEWAY_TIMEOUTS = [408, 504, 524]

/** What is known of a call before it is made. */
export interface Size {
  inputTokens: number
  /** The most tokens that it may write, if it says. */
  limit?: number
}

/** A reply's bill, and what to guess from if it has no usage. */
export type Billed = Bill & Pick<Reply, 'text' | 'reasoningTokens'>

/** Prices one model's calls, and counts them against the budget. */
export interface Meter {
  /** `null` is unknown. The budget then counts a guess, which no report shows as a cost. */
  costOf(bill: Bill): number | null
  canAfford(size: Size): boolean
  /** Makes one attempt within the budget. `onLoss` gets the bill of one that failed and may have cost. */
  pay<Result extends Billed>(
    size: Size,
    attempt: () => Promise<Result>,
    onLoss?: (bill: Bill) => void,
  ): Promise<Result>
}

export function createMeter(target: Target, prices: Record<string, Price>, budget: Budget): Meter {
  const cautious = tariffAt(CAUTIOUS_PRICE)
  const isFreeIfUnpriced = isLocal(target.baseUrl)
  const namesTried = new Set([target.model])
  let tariff = tariffOf(target, prices)
  let likelyOutputTokens = TYPICAL_OUTPUT_TOKENS
  let hasReplied = false
  /** The server's own last bill. */
  let billed: { usd: number; usage: TokenUsage } | undefined

  function costOf({ usage, billedUsd, model }: Bill): number | null {
    // A deployment or an alias may hide a model that the reply names.
    if (!tariff && model && !namesTried.has(model)) {
      namesTried.add(model)
      tariff = tariffOf({ model, baseUrl: target.baseUrl }, prices)
    }
    return billedUsd ?? (usage && tariff ? tariff(usage) : null)
  }

  function guess(usage: TokenUsage): number {
    const isCautious = !billed && !tariff && !isFreeIfUnpriced
    if (isCautious) budget.unpriced.add(target.model)
    else budget.unpriced.delete(target.model)
    if (billed) return (billed.usd * cautious(usage)) / (cautious(billed.usage) || 1)
    return isCautious ? cautious(usage) : (tariff?.(usage) ?? 0)
  }

  function quote({ inputTokens, limit = 0 }: Size): Quote {
    const mostTokens = Math.max(limit, REASONING_TOKENS, likelyOutputTokens)
    const most = { inputTokens, outputTokens: mostTokens }
    return {
      likelyUsd: guess({ inputTokens, outputTokens: likelyOutputTokens }),
      // Only its first reply tells whether a local address is a proxy that bills.
      mostUsd: hasReplied || tariff ? guess(most) : cautious(most),
    }
  }

  function count(bill: Bill, guessed: TokenUsage): number {
    const usage = bill.usage ?? guessed
    if (bill.billedUsd !== undefined) billed = { usd: bill.billedUsd, usage }
    return costOf(bill) ?? guess(usage)
  }

  const pay: Meter['pay'] = async (size, attempt, onLoss) => {
    const { inputTokens, limit } = size
    const settle = await budget.reserve(() => quote(size))
    const reply = await attempt().catch((error: unknown) => {
      const bill = billOf(toCallError(error))
      // Nobody saw the reply, so it may have run to its limit.
      settle(bill ? count(bill, { inputTokens, outputTokens: limit ?? REASONING_TOKENS }) : 0)
      if (bill) onLoss?.(bill)
      throw toCallError(error)
    })
    const outputTokens =
      reply.usage?.outputTokens ?? estimateTokens(reply.text) + (reply.reasoningTokens ?? 0)
    hasReplied = true
    if (limit !== PROBE_TOKENS) likelyOutputTokens = outputTokens
    settle(count(reply, { inputTokens, outputTokens }))
    return reply
  }

  return { costOf, pay, canAfford: (size) => budget.fits(quote(size).likelyUsd) }
}

function billOf(failure: CallError): Bill | undefined {
  if (failure instanceof BilledError) return failure.bill
  const mayBeBilled =
    failure.status === undefined
      ? !NEVER_SENT.test(codeOf(failure) ?? '')
      : GATEWAY_TIMEOUTS.includes(failure.status)
  return mayBeBilled ? { usage: null } : undefined
}
