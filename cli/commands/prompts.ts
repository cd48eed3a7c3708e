import type { Command } from 'commander'
import { fileSourceOf } from '../../src/benchmark/load.ts'
import {
  formatPrompt,
  inBraces,
  placeholdersFor,
  promptsOf,
} from '../../src/benchmark/templates.ts'
import { loadConfig } from '../../src/config/project.ts'
import { resolveBenchmarkOptions } from '../../src/config/settings.ts'
import { modelJudgeOf } from '../../src/run/plan/roles.ts'
import { UserError } from '../../src/support/errors.ts'
import { createLog } from '../../src/support/log.ts'
import { suggest } from '../../src/support/parse-options.ts'
import { findBenchmark } from '../set-up.ts'

export function register(program: Command): void {
  program
    .command('prompts')
    .description("print a benchmark's prompts, as a template file to start from")
    .argument('<benchmark>', 'whose prompts, with the profile and judge that a run would use')
    .argument('[prompt]', 'only this one, such as answer')
    .action(printPrompts)
}

async function printPrompts(given: string, only: string | undefined): Promise<void> {
  const config = await loadConfig()
  const benchmark = await findBenchmark(given, config)
  const settings = config.settingsOf(benchmark.name)
  const options = resolveBenchmarkOptions(config, benchmark)
  const protocol = await benchmark.protocol({
    judge: settings.judge ?? modelJudgeOf(benchmark.profile?.(options)),
    options,
    files: fileSourceOf(settings, createLog(settings)),
  })
  const prompts = Object.entries(promptsOf(protocol))
  const chosen = prompts.filter(([name]) => name === (only ?? name))
  if (only && chosen.length === 0) {
    const names = prompts.map(([name]) => name)
    throw new UserError(`${benchmark.title} has no prompt "${only}". ${suggest(only, names)}`)
  }
  process.stdout.write(chosen.map(([name, prompt]) => formatPrompt(name, prompt)).join(''))
  // Apart from the templates, so that they can be sent to a file.
  for (const [name] of chosen) {
    const { required, optional } = placeholdersFor(protocol, name)
    const may = optional.length > 0 ? `, and may have ${inBraces(optional)}` : ''
    console.error(`The ${name} prompt needs ${inBraces(required)}${may}.`)
  }
}
