import { type Case, sessionsThrough } from '../../benchmark/cases.ts'
import { textsOf } from '../../benchmark/prompts.ts'
import type { Endpoint } from '../../config/endpoints.ts'
import type { Traits } from '../../contract/adapter.ts'
import type { Manifest } from '../../contract/manifest.ts'
import { TYPICAL_OUTPUT_TOKENS } from '../../model/meter.ts'
import { CAUTIOUS_PRICE, CAUTIOUS_RATE, isLocal, tariffAt, tariffOf } from '../../model/prices.ts'
import { UserError } from '../../support/errors.ts'
import { formatCount } from '../../support/terminal-text.ts'
import { tokensOfLength, weightedLength } from '../../text/tokens.ts'
import { type Setup, storeOwners } from './setup.ts'

// Guesses, since the backend has not been asked yet: a dated turn or fact, and a short answer.
const MEMORY_CHARACTERS = 240
const ANSWER_CHARACTERS = 120

const MAX_UNASKED_INGEST_TOKENS = 1_000_000

export interface StageEstimate {
  stage: 'ingest' | 'search' | 'answer' | 'judge'
  /** The model that is called, if one is. */
  model: string | null
  calls: number
  inputTokens: number | null
  outputTokens: number | null
  /** `null` is unknown. */
  costUsd: number | null
  /** What the budget counts in place of a remote model's unknown cost. */
  cautiousUsd?: number
}

/** What the cases would take with an empty cache. Nothing is called. */
export function estimateRun(setup: Setup, traits: Traits, cases: readonly Case[]): StageEstimate[] {
  const { settings, protocol, answerer, judgeEndpoint } = setup
  const stages = setup.replay ? [] : backendStages(setup, traits, cases)
  const modelStage = (endpoint: Endpoint, calls: number, characters: number): StageEstimate => {
    const usage = {
      inputTokens: tokensOfLength(characters),
      outputTokens: calls * TYPICAL_OUTPUT_TOKENS,
    }
    // A long prompt may cost more per token, so the price is that of an average call.
    const call = {
      inputTokens: usage.inputTokens / Math.max(1, calls),
      outputTokens: TYPICAL_OUTPUT_TOKENS,
    }
    const tariff = tariffOf(endpoint, settings.prices)
    const isCautious = !tariff && !isLocal(endpoint.baseUrl)
    return {
      stage: endpoint.role,
      model: endpoint.model,
      calls,
      ...usage,
      costUsd: tariff ? calls * tariff(call) : null,
      cautiousUsd: isCautious ? tariffAt(CAUTIOUS_PRICE)(usage) : undefined,
    }
  }

  if (answerer.model) {
    const { endpoint, estimate } = answerer.model
    const contextOf = (item: Case): number =>
      traits.reference === 'context' && traits.dates !== 'none'
        ? charactersSeen(item)
        : settings.topK * MEMORY_CHARACTERS * storeOwners(setup, traits, item.scenario).length
    const prompts = cases
      .filter(takesAnswer)
      .flatMap((item) => estimate(item.question, contextOf(item)))
    stages.push(modelStage(endpoint, prompts.length, sum(prompts, Number)))
  }
  if (judgeEndpoint) {
    const templates = textsOf(Object.values(protocol.judges))
    const template = sum(templates, weightedLength) / Math.max(1, templates.length)
    const callsOf = ({ question }: Case): number =>
      (protocol.judgeCalls?.(question) ?? 1) * settings.judgeVotes
    const promptOf = ({ question }: Case): number =>
      template + weightedLength(question.text + (question.gold ?? '')) + ANSWER_CHARACTERS
    stages.push(
      modelStage(
        judgeEndpoint,
        sum(cases, callsOf),
        sum(cases, (item) => callsOf(item) * promptOf(item)),
      ),
    )
  }
  return stages
}

function backendStages(setup: Setup, traits: Traits, cases: readonly Case[]): StageEstimate[] {
  const { settings, answerer } = setup
  const overStores = (items: readonly Case[], amountOf: (item: Case) => number): number =>
    sum(items, (item) => amountOf(item) * storeOwners(setup, traits, item.scenario).length)
  // Only a backend that declares its ingestion free, or keeps nothing outside this process, is known to cost nothing.
  const isFree =
    traits.paidIngest === false ||
    (traits.readiness === 'immediate' && !traits.persistent && !traits.paidIngest)
  const common = { model: null, outputTokens: null, costUsd: isFree ? 0 : null }
  const lastCases = [...new Map(cases.map((item) => [item.scenario, item])).values()]
  const ingest: StageEstimate = {
    ...common,
    stage: 'ingest',
    calls: overStores(lastCases, ({ scenario, stepIndex }) => sessionsThrough(scenario, stepIndex)),
    inputTokens: tokensOfLength(overStores(lastCases, charactersSeen)),
  }
  const search: StageEstimate = {
    ...common,
    stage: answerer.withStore?.stage ?? 'search',
    calls: overStores(cases, (item) => (takesAnswer(item) && answerer.withStore?.calls) || 1),
    inputTokens: null,
  }
  const isBorrowing = settings.stores !== 'clear' && settings.stores !== 'keep'
  return [...(isBorrowing ? [] : [ingest]), ...(settings.until === 'ingest' ? [] : [search])]
}

function takesAnswer({ question }: Case): boolean {
  return (question.task ?? 'answer') === 'answer'
}

function charactersSeen({ scenario, stepIndex }: Case): number {
  const all = sessionsThrough(scenario, scenario.steps.length)
  return (scenario.characters * sessionsThrough(scenario, stepIndex)) / Math.max(1, all)
}

function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0)
}

/** Refuses, before anything is paid for, an ingestion that would be surprisingly dear. */
export function checkPaidIngest(
  setup: Setup,
  { traits, name }: Manifest['adapter'],
  cases: readonly Case[],
): void {
  if (!traits.paidIngest || setup.settings.allowPaidIngest) return
  const tokens =
    estimateRun(setup, traits, cases).find(({ stage }) => stage === 'ingest')?.inputTokens ?? 0
  if (tokens <= MAX_UNASKED_INGEST_TOKENS) return
  throw new UserError(
    `This run would send about ${(tokens / 1e6).toFixed(1)} million tokens of history to ${name}, whose ` +
      'ingestion is billed where MEMTRIAL_BUDGET cannot see it. Select less with MEMTRIAL_SCENARIOS, ' +
      'or go ahead with MEMTRIAL_ALLOW_PAID_INGEST=1.',
  )
}

export function knownCostUsd(stages: readonly StageEstimate[]): number {
  return sum(stages, (stage) => stage.costUsd ?? 0)
}

/** Says what the budget makes of remote models with no price, if there are any. */
export function describeCautious(stages: readonly StageEstimate[]): string | undefined {
  const unpriced = stages.filter(({ cautiousUsd }) => cautiousUsd !== undefined)
  if (unpriced.length === 0) return undefined
  const models = [...new Set(unpriced.map(({ model }) => model))].join(' and ')
  const usd = sum(unpriced, (stage) => stage.cautiousUsd ?? 0)
  return `No price is known for ${models} (set MEMTRIAL_PRICES), so the budget counts ${CAUTIOUS_RATE}: about $${usd.toFixed(2)}.`
}

/** One line, which also names what cannot be priced. */
export function describeEstimate(stages: readonly StageEstimate[], budgetUsd: number): string {
  const calls = sum(
    stages.filter(({ model }) => model),
    (stage) => stage.calls,
  )
  const usd = knownCostUsd(stages)
  const unpriced = stages.filter(
    (stage) => stage.costUsd === null && stage.cautiousUsd === undefined,
  )
  const unknown = new Set(unpriced.flatMap(({ model }) => model ?? []))
  const cautious = describeCautious(stages)
  const isPriced = stages.some((stage) => stage.model && stage.costUsd !== null)
  return [
    calls === 0
      ? 'Estimate: no model calls.'
      : `Estimate: ${formatCount(calls)} model calls before the cache`,
    calls > 0 &&
      (isPriced ? `, about $${usd.toFixed(usd < 0.1 ? 4 : 2)} of a $${budgetUsd} budget.` : '.'),
    unknown.size > 0 &&
      ` Cost unknown, and outside the budget: ${[...unknown].join(', ')} (set MEMTRIAL_PRICES).`,
    unpriced.some(({ model }) => !model) &&
      " Not estimated: the backend's own work. The budget covers its calls through the gateway.",
    cautious && ` ${cautious}`,
    usd + sum(stages, (stage) => stage.cautiousUsd ?? 0) > budgetUsd &&
      ' The run will stop at the budget, and can be resumed with a higher MEMTRIAL_BUDGET.',
  ]
    .filter(Boolean)
    .join('')
}
