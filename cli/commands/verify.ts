import { resolve } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { loadConfig } from '../../src/config/project.ts'
import { EXIT_CODES, UserError } from '../../src/support/errors.ts'
import { createLog } from '../../src/support/log.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { rejudge } from '../verify/rejudge.ts'
import { formatVerification } from '../verify/report.ts'
import { verifyRun } from '../verify/verify.ts'

interface Options {
  rejudge?: number
  json?: boolean
}

export function register(program: Command): void {
  program
    .command('verify')
    .description("rebuild a run's prompts, verdicts and figures from the data set and its journal")
    .argument('<run>', 'the folder of a run that has ended')
    .option('--rejudge <count>', 'also have your own judge grade this many answers', parseCount)
    .option('--json', 'print JSON, with every difference')
    .action(async (folder: string, options: Options) => {
      const config = await loadConfig()
      const log = createLog(config.settingsOf())
      const { verification, run, setup } = await verifyRun(resolve(folder), config, log)
      let rejudged: Awaited<ReturnType<typeof rejudge>> | undefined
      try {
        if (options.rejudge && !setup) throw new UserError("--rejudge needs the run's data set.")
        if (options.rejudge && setup)
          rejudged = await rejudge(run, setup, options.rejudge, config, log)
      } finally {
        if (options.json) console.log(inertJson({ ...verification, rejudged }, 2))
        else console.log(formatVerification(verification, rejudged))
      }

      if (verification.status === 'differs') process.exitCode = EXIT_CODES.gateFailed
      else if (verification.status === 'unchecked') process.exitCode = EXIT_CODES.incomplete
      else if (rejudged && !rejudged.complete) {
        throw new UserError(
          `Your judge gave no verdict on ${rejudged.errors.length} answers. Run it again; cached verdicts cost nothing. The first error: ${rejudged.errors[0]?.message}`,
        )
      }
    })
}

function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a positive whole number, such as 100.')
}
