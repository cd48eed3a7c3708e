import type { Command } from 'commander'
import { declaredTraits } from '../../src/adapter/load.ts'
import { adapterEntries } from '../../src/config/adapters.ts'
import { findBenchFiles } from '../../src/config/bench-files.ts'
import { loadSources } from '../../src/config/project.ts'
import { PRICE_LIBRARY } from '../../src/model/prices.ts'
import { describeCautious, estimateRun, knownCostUsd } from '../../src/run/plan/estimate.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { UserError } from '../../src/support/errors.ts'
import { builtInBenchmarkNames } from '../../src/support/package.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { formatPlan, type Plan } from '../plan-table.ts'
import { setUpCommand } from '../set-up.ts'

export function register(program: Command): void {
  program
    .command('plan')
    .description(
      'estimate the calls, tokens and dollars of a run, without calling any model or backend',
    )
    .argument(
      '[benchmarks...]',
      'such as locomo (default: every bench file, with the data that is on disk)',
    )
    .option('--json', 'print JSON')
    .action(async (named: string[], { json }: { json?: boolean }) => {
      const sources = await loadSources()
      const names =
        named.length > 0 ? named : findBenchFiles(sources).map(({ benchmark }) => benchmark)
      if (names.length === 0)
        throw new UserError(`Name a benchmark: ${builtInBenchmarkNames().join(', ')}.`)
      const runs: Plan['runs'] = []
      for (const name of names) {
        // A glance at everything should not start gigabytes of downloads.
        const { setup } = await setUpCommand(
          name,
          named.length > 0 ? {} : { offline: true },
          sources,
        )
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
          traits: await declaredTraits(name, settings.root),
        })),
      )
  return adapters.map(({ label, traits }) => {
    const stages = estimateRun(setup, traits, cases)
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
      notes: [...notes, describeCautious(stages) ?? []].flat(),
    }
  })
}
