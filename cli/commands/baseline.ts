import { join, resolve } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../../reporters/text/plain.ts'
import { readConsistentRun } from '../../src/analysis/consistency.ts'
import { createBaseline, saveBaseline } from '../../src/analysis/gate/baseline.ts'
import { inertJson, safeLines } from '../../src/support/terminal-text.ts'

interface Options {
  out?: string
  metric?: string[]
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('baseline')
    .description("write a run's scores to a small file that later runs are gated against")
    .argument('<run>', 'the folder of a complete run')
    .option('-o, --out <file>', 'where to write (default: baselines/<benchmark>.json)')
    .option('--metric <names>', 'keep only these metrics, as a comma list', (list) =>
      list.split(','),
    )
    .option('--json', 'print what was written as JSON')
    .action((folder: string, options: Options) => {
      const run = readConsistentRun(resolve(folder))
      const baseline = createBaseline(run, options.metric)
      const path = options.out ?? join('baselines', `${run.manifest.benchmark.name}.json`)
      saveBaseline(path, baseline)

      const { adapter, split, scores, replacedCases } = baseline
      const questions = run.records.length
      if (options.json) {
        console.log(inertJson({ path, adapter, split, questions, scores, replacedCases }, 2))
        return
      }
      const lines = [
        `Wrote ${path}: ${counted(questions, 'question')} of split ${split}, by ${adapter}.`,
        `  Scores: ${scores.join(', ')}.`,
        ...run.manifest.notes.map((note) => `  ${note}`),
        ...(replacedCases > 0
          ? [
              `  ${counted(replacedCases, 'case')} rested on selectively replaced replies, as each verdict against it will say.`,
            ]
          : []),
        `Commit it, and gate with MEMTRIAL_BASELINE=${path}`,
      ]
      console.log(safeLines(lines.join('\n')))
    })
}
