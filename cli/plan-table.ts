import { counted, formatUsd, NO_VALUE } from '../reporters/text/plain.ts'
import { footnote, paragraph, screen, terminalTable } from '../reporters/text/terminal.ts'
import type { StageEstimate } from '../src/run/plan/estimate.ts'
import { formatCount } from '../src/support/terminal-text.ts'

interface PlannedRun {
  benchmark: string
  split: string
  adapter: string
  cases: number
  stages: StageEstimate[]
  /** `null` if any stage's cost is unknown. */
  costUsd: number | null
  knownCostUsd: number
  budgetUsd: number
  notes: string[]
}

export interface Plan {
  priceSource: string
  runs: PlannedRun[]
}

export function formatPlan({ priceSource, runs }: Plan): string {
  const method =
    `Tokens are estimates, for an empty cache. Prices are list prices from ${priceSource}; ` +
    "MEMTRIAL_PRICES adds or corrects them. The budget does not see a backend's own bill."
  return screen([...runs.flatMap(blocksOf), footnote(method)])
}

function blocksOf(run: PlannedRun): string[][] {
  const tokens = (count: number | null): string => (count === null ? NO_VALUE : formatCount(count))
  const rows = run.stages.map((stage) => [
    stage.stage,
    stage.model ?? run.adapter,
    formatCount(stage.calls),
    tokens(stage.inputTokens),
    tokens(stage.outputTokens),
    stage.costUsd === null ? 'unknown' : formatUsd(stage.costUsd),
  ])
  const isPriced = run.stages.some(({ costUsd }) => costUsd)
  const known = `${formatUsd(run.knownCostUsd)} of a budget of ${formatUsd(run.budgetUsd)}`
  const partly = isPriced ? `${known}, plus what is unknown` : 'unknown'
  return [
    paragraph(
      `${run.benchmark} (split ${run.split}) on ${run.adapter}: ${counted(run.cases, 'case')}`,
    ),
    terminalTable({
      head: ['Stage', 'By', 'Calls', 'Tokens in', 'Tokens out', 'Cost'],
      rows,
      textColumns: 2,
    }),
    [
      ...paragraph(`Total: ${run.costUsd === null ? partly : known}.`),
      ...run.notes.flatMap((note) => paragraph(note)),
    ],
  ]
}
