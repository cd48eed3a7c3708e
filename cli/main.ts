import { readdirSync } from 'node:fs'
import { extname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Command, CommanderError } from 'commander'
import { trackDescendants } from '../src/support/descendants.ts'
import { EXIT_CODES, isCallError, isUserError } from '../src/support/errors.ts'
import { codeExtension, codeRoot, packageVersion } from '../src/support/package.ts'
import { learnSecrets, redact, redactOutput } from '../src/support/redact.ts'
import { safeLines } from '../src/support/terminal-text.ts'

/** Each file in `commands` registers the command of its name. Only those needed are loaded. */
async function registerCommands(program: Command, wanted: string | undefined): Promise<void> {
  const folder = join(codeRoot, 'cli', 'commands')
  const files = readdirSync(folder).filter((file) => extname(file) === codeExtension)
  const chosen = files.filter((file) => file === `${wanted}${codeExtension}`)
  for (const file of chosen.length > 0 ? chosen : files) {
    const { register } = await import(pathToFileURL(join(folder, file)).href)
    register(program)
  }
}

const program = new Command('memtrial')
  .description('Agent-memory benchmarks as Vitest tests: run, check, compare and gate.')
  .version(packageVersion)
  .exitOverride()

learnSecrets(process.env)
redactOutput()
const endLeftovers = trackDescendants()

try {
  await registerCommands(program, process.argv[2])
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.incomplete
  } else {
    const expected = isUserError(error) || isCallError(error)
    const text = expected ? error.message : String(error instanceof Error ? error.stack : error)
    console.error(safeLines(redact(text)))
    process.exitCode = EXIT_CODES.incomplete
  }
}

// An adapter may have left a process, a socket or a timer that would keep the command alive.
await endLeftovers()
for (const stream of [process.stdout, process.stderr])
  await new Promise((resolve) => stream.write('', resolve))
process.exit()
