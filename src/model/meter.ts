import type { Endpoint } from '../config/endpoints.ts'
import type { Price } from '../config/schema.ts'
import { type CallError, codeOf } from '../support/errors.ts'
import { estimateTokens, tokensOfLength } from '../text/tokens.ts'
import type { Budget, Quote } from './budget.ts'
import { CAUTIOUS_PRICE, isLocal, type Tariff, tariffAt, tariffOf } from './prices.ts'
import { type Bill, BilledError, REASONING_TOKENS, type Reply, type TokenUsage } from './reply.ts'
import { type Body, lengthOf, limitOf, PROBE_TOKENS } from './request.ts'

/** For estimates, before a reply is known. */
export const TYPICAL_OUTPUT_TOKENS = 60

const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|EPROTO|CERT|SIGNATURE|SSL|TLS/
// A gateway gave up waiting, and the model behind it went on.
const GATEWAY_TIMEOUTS = [408, 504, 524]

/** One attempt's claim on the budget. Exactly one of its methods ends it. */
export interface Tab {
  settle(reply: Reply): void
  /** Gives the failure's bill, if it may have been billed. */
  settleFailure(failure: CallError): Bill | undefined
}

/** Prices one model's calls, and counts them against the budget. */
export interface Meter {
  /** `null` is unknown. The budget then counts a guess, which no report shows as a cost. */
  costOf(bill: Bill): number | null
  canAfford(body: Body): boolean
  open(body: Body): Promise<Tab>
}

export function createMeter(
  endpoint: Endpoint,
  prices: Record<string, Price>,
  budget: Budget,
): Meter {
  const cautious = tariffAt(CAUTIOUS_PRICE)
  const isFreeIfUnpriced = isLocal(endpoint.baseUrl)
  const namesTried = new Set([endpoint.model])
  let tariff: Tariff | undefined = tariffOf(endpoint, prices)
  let likelyOutputTokens = TYPICAL_OUTPUT_TOKENS
  let hasReplied = false
  /** The server's own last bill. */
  let billed: { usd: number; usage: TokenUsage } | undefined

  function costOf({ usage, billedUsd, model }: Bill): number | null {
    // A deployment or an alias may hide a model that the reply names.
    if (!tariff && model && !namesTried.has(model)) {
      namesTried.add(model)
      tariff = tariffOf({ model, baseUrl: endpoint.baseUrl }, prices)
    }
    return billedUsd ?? (usage && tariff ? tariff(usage) : null)
  }

  function guess(usage: TokenUsage): number {
    const isCautious = !billed && !tariff && !isFreeIfUnpriced
    if (isCautious) budget.unpriced.add(endpoint.model)
    else budget.unpriced.delete(endpoint.model)
    if (billed) return (billed.usd * cautious(usage)) / (cautious(billed.usage) || 1)
    return isCautious ? cautious(usage) : (tariff?.(usage) ?? 0)
  }

  function quote(inputTokens: number, limit = 0): Quote {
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

  async function open({ messages, fields }: Body): Promise<Tab> {
    const inputTokens = tokensOfLength(lengthOf(messages))
    const limit = limitOf(fields)
    const close = await budget.reserve(() => quote(inputTokens, limit))
    return {
      settle(reply) {
        const outputTokens =
          reply.usage?.outputTokens ?? estimateTokens(reply.text) + (reply.reasoningTokens ?? 0)
        hasReplied = true
        if (limit !== PROBE_TOKENS) likelyOutputTokens = outputTokens
        close(count(reply, { inputTokens, outputTokens }))
      },
      settleFailure(failure) {
        const bill = billOf(failure)
        // Nobody saw the reply, so it may have run to its limit.
        const outputTokens = limit ?? REASONING_TOKENS
        close(bill ? count(bill, { inputTokens, outputTokens }) : 0)
        return bill
      },
    }
  }

  return {
    costOf,
    open,
    canAfford: ({ messages }) => budget.fits(quote(tokensOfLength(lengthOf(messages))).likelyUsd),
  }
}

function billOf(failure: CallError): Bill | undefined {
  if (failure instanceof BilledError) return failure.bill
  const mayBeBilled =
    failure.status === undefined
      ? !NEVER_SENT.test(codeOf(failure) ?? '')
      : GATEWAY_TIMEOUTS.includes(failure.status)
  return mayBeBilled ? { usage: null } : undefined
}
