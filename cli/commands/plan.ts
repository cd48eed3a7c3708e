import type { Command } from 'commander'
import { counted, formatUsd, NO_VALUE } from '../../reporters/text/plain.ts'
import { footnote, paragraph, screen, terminalTable } from '../../reporters/text/terminal.ts'
import { declaredTraits } from '../../src/adapter/load.ts'
import { adapterEntries } from '../../src/config/adapters.ts'
import { findBenchFiles } from '../../src/config/project.ts'
import { importFromProject } from '../../src/config/vite.ts'
import { PRICE_LIBRARY } from '../../src/model/prices.ts'
import { withEarlierSpend } from '../../src/run/plan/earlier-spend.ts'
import {
  describeCautious,
  estimateRun,
  knownCostUsd,
  type StageEstimate,
} from '../../src/run/plan/estimate.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { UserError } from '../../src/support/errors.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { formatCount, inertJson } from '../../src/support/terminal-text.ts'
import { type AdapterFlags, addSettingFlags, loadWithFlags } from '../flags.ts'
import { setUpCommand } from '../set-up.ts'

export function register(program: Command): void {
  addSettingFlags(program.command('plan'))
    .description(
      'estimate the calls, tokens and dollars of a run, without calling any model or backend',
    )
    .argument(
      '[benchmarks...]',
      'such as locomo (default: every bench file, with the data that is on disk)',
    )
    .option('--json', 'print JSON')
    .action(async (named: string[], { json, ...flags }: AdapterFlags & { json?: boolean }) => {
      // A glance at everything should not start gigabytes of downloads.
      const config = await loadWithFlags({ ...flags, ...(named.length === 0 && { offline: true }) })
      const names =
        named.length > 0 ? named : findBenchFiles(config).map(({ benchmark }) => benchmark)
      if (names.length === 0)
        throw new UserError(`Name a benchmark: ${builtInBenchmarkNames().join(', ')}.`)
      const runs: Plan['runs'] = []
      for (const name of names) {
        const { setup } = await setUpCommand(name, config)
        runs.push(...(await planRuns(setup)))
      }
      const plan = { priceSource: PRICE_LIBRARY, runs }
      console.log(json ? inertJson(plan, 2) : formatPlan(plan))
    })
}

async function planRuns(setup: Setup): Promise<Plan['runs']> {
  const { benchmark, split, cases, settings, notes, replay } = setup
  const adapters = replay
    ? [replay.manifest.adapter]
    : await Promise.all(
        adapterEntries(settings).map(async ({ name, label }) => ({
          label,
          traits: await declaredTraits(name, settings.root, importFromProject),
        })),
      )
  return adapters.map(({ label, traits }) => {
    const { stages: once, note } = withEarlierSpend(estimateRun(setup, traits, cases), setup, label)
    const stages = once.map((stage) => repeatedStage(stage, settings.repeats))
    const isKnown = stages.every(({ costUsd }) => costUsd !== null)
    return {
      benchmark: benchmark.name,
      split,
      adapter: label,
      cases: cases.length,
      stages,
      costUsd: isKnown ? knownCostUsd(stages) : null,
      knownCostUsd: knownCostUsd(stages),
      budgetUsd: settings.budget,
      notes: [...notes, note ?? [], describeCautious(stages) ?? []].flat(),
    }
  })
}

function repeatedStage(stage: StageEstimate, repeats: number): StageEstimate {
  const amounts = Object.entries(stage).map(([name, value]) => [
    name,
    typeof value === 'number' ? value * repeats : value,
  ])
  return Object.fromEntries(amounts)
}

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

interface Plan {
  priceSource: string
  runs: PlannedRun[]
}

function formatPlan({ priceSource, runs }: Plan): string {
  const method =
    `Tokens are estimates, for an empty cache. Prices are list prices from ${priceSource}; ` +
    "MEMTRIAL_PRICES adds or corrects them. A backend's cost is known only from an earlier run through the gateway."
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
