import { type Command, Option } from 'commander'
import { loadConfig } from '../../src/config/project.ts'
import { UserError } from '../../src/support/errors.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { auditJudge } from '../audit/audit.ts'
import type { ProbeOptions } from '../audit/probes.ts'
import { KINDS } from '../audit/probes.ts'
import { formatAudit } from '../audit/report.ts'
import { setUpCommand } from '../set-up.ts'

interface Options extends ProbeOptions {
  probes?: string
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('audit')
    .description('measure how often the judge accepts wrong answers and rejects right ones')
    .argument('<benchmark>', 'whose judge to audit, with the settings that a run would use')
    .option(
      '--probes <file>',
      'answers of known kind, in any file that import reads (default: derived from 100 questions, or MEMTRIAL_LIMIT)',
    )
    .addOption(new Option('--kind <kind>', 'the kind of every probe in the file').choices(KINDS))
    .option('--id-field <name>', 'the field that holds the ids (default: a usual name)')
    .option('--answer-field <name>', 'the field that holds the answers (default: a usual name)')
    .option('--json', 'print JSON, with every mistake')
    .addHelpText(
      'after',
      '\nFor the agreement of two judges on one run, use: memtrial compare <run> <rejudged run>',
    )
    .action(async (name: string, { probes, json, ...options }: Options) => {
      if (!probes && Object.keys(options).length > 0) {
        throw new UserError(
          '--kind, --id-field and --answer-field describe a file. Name it with --probes.',
        )
      }
      // Nothing is answered, so no answer model need be configured.
      const config = await loadConfig({ until: 'judge', answerer: 'extractive' })
      const { setup, log } = await setUpCommand(name, config)
      const audit = await auditJudge(setup, probes, log, options)
      console.log(json ? inertJson(audit, 2) : formatAudit(audit))
      if (audit.complete) return
      throw new UserError(
        `The audit is incomplete: ${audit.counts.errors} of ${audit.counts.probes} probes got no verdict. ` +
          `Run it again; cached verdicts cost nothing. The first error: ${audit.errors[0]?.reason}`,
      )
    })
}
