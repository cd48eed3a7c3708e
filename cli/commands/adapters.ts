import type { Command } from 'commander'
import colors from 'picocolors'
import { traitsTable, verification } from '../../reporters/content/adapters.ts'
import { paragraph, screen, terminalTable } from '../../reporters/text/terminal.ts'
import { type CatalogueEntry, readCatalogue } from '../../src/adapter/catalogue.ts'
import { UserError } from '../../src/support/errors.ts'
import { builtInAdapterNames } from '../../src/support/package.ts'
import { suggest } from '../../src/support/parse-options.ts'

export function register(program: Command): void {
  program
    .command('adapters')
    .description('list the built-in adapters, their settings and how each was verified')
    .argument('[name]', 'show only this one, with its variables and options')
    .option('--json', 'print everything as JSON')
    .action(async (name: string | undefined, { json }: { json?: boolean }) => {
      const names = builtInAdapterNames()
      if (name && !names.includes(name)) {
        throw new UserError(`There is no built-in adapter "${name}". ${suggest(name, names)}`)
      }
      const entries = await readCatalogue(name ? [name] : names)
      if (json) console.log(JSON.stringify(entries, null, 2))
      else console.log(screen(name ? entries.flatMap(details) : overview(entries)))
    })
}

function overview(entries: CatalogueEntry[]): string[][] {
  const briefs = entries.map((entry) => {
    const settings = [...Object.keys(entry.env ?? {}), ...entry.options.map(({ name }) => name)]
    return [...introduction(entry), ...paragraph(settings.join(', '), 'Settings: ')]
  })
  return [
    ...briefs,
    terminalTable(traitsTable(entries)),
    ['Choose one with MEMTRIAL_ADAPTER=<name>. `memtrial adapters <name>` shows its settings.'],
  ]
}

function introduction(entry: CatalogueEntry): string[] {
  const lead = entry.verified.against === 'real' ? 'Real system: ' : 'Contract only: '
  return [
    colors.bold(entry.name),
    ...paragraph(entry.summary),
    ...paragraph(verification(entry), lead),
  ]
}

function details(entry: CatalogueEntry): string[][] {
  const variables = Object.entries(entry.env ?? {})
  const options = entry.options.map(({ name, type, default: value }): [string, string] => [
    name,
    value === undefined ? type : `${type} (default ${JSON.stringify(value)})`,
  ])
  return [
    introduction(entry),
    terminalTable(traitsTable([entry])),
    definitions('Environment variables', variables),
    definitions('Options, as JSON in MEMTRIAL_ADAPTER_OPTIONS or in the config', options),
  ]
}

function definitions(title: string, pairs: [string, string][]): string[] {
  const width = Math.max(...pairs.map(([name]) => name.length)) + 2
  const lines = pairs.flatMap(([name, meaning]) => paragraph(meaning, name.padEnd(width)))
  return lines.length > 0 ? [colors.bold(title), ...lines] : []
}
