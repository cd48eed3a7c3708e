import { parse, relative } from 'node:path'
import type { Command } from 'commander'
import { counted } from '../../reporters/text/plain.ts'
import { paragraph, screen, verbatim } from '../../reporters/text/terminal.ts'
import { loadConfig } from '../../src/config/project.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { type Imported, type ImportOptions, importAnswers } from '../import/import.ts'
import { setUpCommand } from '../set-up.ts'

type Options = Partial<ImportOptions> & { json?: boolean }

export function register(program: Command): void {
  program
    .command('import')
    .description('make a run from answers produced elsewhere, to judge and compare')
    .argument(
      '<benchmark>',
      'whose questions were answered; MEMTRIAL_SPLIT or MEMTRIAL_DATASET picks the data',
    )
    .argument(
      '<files...>',
      "JSONL, JSON or CSV, also as .gz: answers with ids or questions, or another harness's results",
    )
    .option('--label <name>', "what reports call the system (default: the first file's name)")
    .option('--partial', 'leave out questions without an answer, and say so in every report')
    .option('--id-field <name>', 'the field that holds the ids (default: a usual name)')
    .option('--answer-field <name>', 'the field that holds the answers (default: a usual name)')
    .option('--json', 'print JSON, with every missing and unknown id')
    .action(async (name: string, files: [string, ...string[]], { json, ...options }: Options) => {
      // No model is called, so none need be configured.
      const config = await loadConfig({ until: 'search' })
      const { setup, log } = await setUpCommand(name, config)
      const label = options.label || parse(files[0].replace(/\.gz$/i, '')).name
      const result = await importAnswers(setup, files, { ...options, label }, log)
      const { run, ...coverage } = result
      console.log(json ? inertJson({ folder: run.folder, ...coverage }, 2) : format(result))
    })
}

function format({ run, imported, missing }: Imported): string {
  const folder = relative('.', run.folder)
  const quoted = /^[\w./-]+$/.test(folder) ? folder : `"${folder}"`
  const judging = `MEMTRIAL_REPLAY=${quoted} MEMTRIAL_FROM=judge npx vitest run benches/${run.summary.benchmark}`
  return screen([
    verbatim(`Imported ${counted(imported, 'answer')} into ${folder}`),
    run.manifest.notes.flatMap((note) => paragraph(note, '- ')),
    missing.length > 0 ? paragraph('--json lists every missing id.') : [],
    run.summary.problems.flatMap((problem) => paragraph(problem)),
    verbatim(`To judge them:\n  ${judging}`),
  ])
}
