import type { Command } from 'commander'
import colors from 'picocolors'
import { screen, verbatim } from '../../reporters/text/terminal.ts'
import { type CheckResult, checkAdapter } from '../../src/adapter/conformance/check.ts'
import { loadAdapter } from '../../src/adapter/load.ts'
import { withDeadline } from '../../src/calls/retry.ts'
import { type AdapterEntry, adapterEntries } from '../../src/config/adapters.ts'
import type { Settings } from '../../src/config/schema.ts'
import { importFromProject } from '../../src/config/vite.ts'
import { UserError } from '../../src/support/errors.ts'
import { redactSettings } from '../../src/support/redact.ts'
import { inertJson, oneLine } from '../../src/support/terminal-text.ts'
import { type AdapterFlags, addAdapterFlags, loadWithFlags } from '../flags.ts'

const EXIT_FAILED = 1
const MARKS = { passed: colors.green('✓'), failed: colors.red('✗'), skipped: colors.dim('-') }

export function register(program: Command): void {
  addAdapterFlags(program.command('check'))
    .description(
      'run the conformance suite on an adapter: a few short sessions, cleared afterwards',
    )
    .argument(
      '[adapter]',
      'a built-in name, a file, a URL, or a label in the config (default: the one set)',
    )
    .option('--json', 'print the results as JSON')
    .action(
      async (name: string | undefined, { json, ...flags }: AdapterFlags & { json?: boolean }) => {
        const settings = (await loadWithFlags(flags)).settingsOf()
        const entry = choose(name, settings)
        const checks = await withStdoutOnStderr(() => check(entry, settings))
        const passed = checks.every(({ status }) => status !== 'failed')
        const report = { adapter: entry.label, passed, checks }
        const safe = redactSettings(report)
        console.log(json ? inertJson(safe, 2) : format(safe.adapter, safe.checks))
        if (!passed) process.exitCode = EXIT_FAILED
      },
    )
}

/** An adapter that the config lists keeps its options. */
function choose(name: string | undefined, settings: Settings): AdapterEntry {
  const all = adapterEntries(settings)
  const labelled = all.filter((entry) => !name || entry.label === name)
  const matches = labelled.length > 0 ? labelled : all.filter((entry) => entry.name === name)
  if (matches.length > 1) {
    const labels = matches.map(({ label }) => label).join(', ')
    throw new UserError(`Several adapters are set. Name one: ${labels}.`)
  }
  return (
    matches[0] ??
    (adapterEntries({ ...settings, adapter: [{ name: String(name) }] })[0] as AdapterEntry)
  )
}

async function check(entry: AdapterEntry, settings: Settings): Promise<CheckResult[]> {
  const { readyTimeoutMs, readyPollMs, adapterTimeoutMs } = settings
  const adapter = await loadAdapter(entry, { ...settings, importModule: importFromProject })
  try {
    return await checkAdapter(adapter, {
      readyTimeoutMs: Math.min(readyTimeoutMs, adapterTimeoutMs),
      pollMs: readyPollMs,
    })
  } finally {
    await withDeadline(
      ({ signal }) => adapter.close?.({ signal }),
      adapterTimeoutMs,
      '`close` hangs.',
    )
  }
}

/** What an adapter prints must not end up in the JSON. */
async function withStdoutOnStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout
  process.stdout.write = process.stderr.write.bind(process.stderr)
  try {
    return await work()
  } finally {
    process.stdout.write = write
  }
}

function format(adapter: string, checks: CheckResult[]): string {
  const lines = checks.flatMap(({ name, status, detail = '' }) => {
    const line = `${MARKS[status]} ${name}`
    if (status === 'skipped') return line + colors.dim(` (skipped: ${oneLine(detail)})`)
    return [line, ...verbatim(detail)]
  })
  const counts = Object.keys(MARKS).map(
    (wanted) => `${checks.filter(({ status }) => status === wanted).length} ${wanted}`,
  )
  return screen([lines, [`${oneLine(adapter)}: ${counts.join(', ')}`]])
}
