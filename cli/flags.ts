// Settings as flags, which need no config and read the same in every shell.
import { existsSync } from 'node:fs'
import { type Command, InvalidArgumentError } from 'commander'
import { adapterEntries } from '../src/config/adapters.ts'
import { loadConfig } from '../src/config/project.ts'
import { type Overrides, settingsSchema } from '../src/config/schema.ts'
import { type Config, createConfig } from '../src/config/settings.ts'
import { UserError } from '../src/support/errors.ts'
import { keysOf } from '../src/support/parse-options.ts'
import { readText } from '../src/support/text-file.ts'

const TAKE_A_COMMAND = ['http', 'mcp']

export interface AdapterFlags {
  adapter?: string
  adapterOptions?: string
  command?: string
}

export function addAdapterFlags(command: Command): Command {
  return command
    .option('--command <line>', 'a command that starts your HTTP or MCP server')
    .option('--adapter-options <json>', "the adapter's options: JSON, or a file with it")
}

export function addSettingFlags(command: Command): Command {
  command.option('-a, --adapter <adapter>', 'a built-in name, a file or a URL, or a comma list')
  return addAdapterFlags(command)
    .option('--split <name>', 'a split of the benchmark, such as sample')
    .option('--dataset <path>', 'your own file or folder')
    .option('--limit <count>', 'ask only this many questions', toNumber)
    .option('--top-k <count>', 'hits for each question', toNumber)
    .option('--until <stage>', 'stop after ingest, search or answer')
    .option('--answer-model <name>', 'the model that answers')
    .option('--answer-base-url <url>', 'its OpenAI-compatible server')
    .option('--judge <kind>', 'builtin, published or lexical')
    .option('--judge-model <name>', 'the model that judges')
    .option('--budget <dollars>', 'the most to spend', toNumber)
    .option('--offline', 'download nothing')
}

function toNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number.')
}

/** The project's config, with the flags that are settings winning over it. */
export async function loadWithFlags(flags: AdapterFlags): Promise<Config> {
  const { command, adapterOptions, ...rest } = flags
  const given = Object.entries(rest).filter(([key]) => keysOf(settingsSchema).includes(key))
  const overrides: Overrides = Object.fromEntries(given)
  if (adapterOptions) overrides.adapterOptions = readOptions(adapterOptions)
  const config = await loadConfig(overrides)
  if (!command) return config

  const settings = config.settingsOf()
  const isServer = adapterEntries(settings).every(({ name }) => TAKE_A_COMMAND.includes(name))
  const forCommand = {
    adapter: flags.adapter ?? (isServer ? undefined : 'http'),
    adapterOptions: { ...settings.adapterOptions, command },
  }
  return createConfig({ ...config, overrides: { ...overrides, ...forCommand } })
}

function readOptions(given: string): Record<string, unknown> {
  const isFile = existsSync(given)
  const text = isFile ? readText(given) : given
  try {
    return JSON.parse(text)
  } catch {
    // The parser's message quotes the text, which may have a key in it.
    throw new UserError(
      isFile
        ? `${given} is not valid JSON. Correct it.`
        : '--adapter-options is neither JSON nor a file. Where a shell drops the quotes, use a file.',
    )
  }
}
