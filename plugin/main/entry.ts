import type { Reporter, Vitest } from 'vitest/node'
import { EXIT_CODES, isUserError } from '../../src/support/errors.ts'
import { safeLines } from '../../src/support/terminal-text.ts'

const COMMANDS = ['start', 'standalone', 'mergeReports', 'collect'] as const
// A program may call these to look around, before it gives its command.
const QUERIES = ['globTestSpecifications', 'getRelevantTestSpecifications', 'runTestFiles'] as const
const METHODS = [...COMMANDS, ...QUERIES]

type Method = (typeof METHODS)[number]

/** What Vitest was asked to do, by its command line or by a program. */
export interface Request {
  method: Method
  /** The file filters, without line numbers. */
  filters: string[]
}

/**
 * Vitest tells a plugin nothing of the file filters: they are an argument of the method that starts
 * the work. So `take` is called just before that method, and says whether it took the command.
 */
export function beforeCommand(vitest: Vitest, take: (request: Request) => Promise<boolean>): void {
  const methods = vitest as unknown as Record<Method, (...args: unknown[]) => Promise<unknown>>
  const signOfSetUp: Reporter = {}
  vitest.config.reporters.push(signOfSetUp)

  function release(): void {
    for (const method of METHODS) Reflect.deleteProperty(vitest, method)
  }

  function intercept(): void {
    for (const method of METHODS) methods[method] = (...args) => call(method, args)
  }

  async function call(method: Method, args: unknown[]): Promise<unknown> {
    release()
    const given: string[] = Array.isArray(args[0]) ? args[0] : []
    const filters = given.map((filter) => filter.replace(/:\d+$/, ''))
    let isTaken = false
    try {
      isTaken = reportersOf(vitest).includes(signOfSetUp) && (await take({ method, filters }))
    } catch (error) {
      return refuse(vitest, method, error)
    }
    try {
      return await methods[method](...args)
    } finally {
      if (!isTaken && QUERIES.some((query) => query === method)) intercept()
    }
  }

  intercept()
}

/** The reporters that Vitest has made, in the order of `config.reporters`. */
export function reportersOf(vitest: Vitest): Reporter[] {
  return Object(vitest).reporters ?? []
}

function refuse(vitest: Vitest, method: Method, error: unknown): object {
  process.exitCode = EXIT_CODES.incomplete
  // Vitest prints what it is given as it is, and plain text reads best.
  const shown = isUserError(error) ? safeLines(error.message) : error
  if (method !== 'start' && method !== 'standalone' && method !== 'mergeReports') throw shown
  // An error from one of these three would become exit code 1, which means a failed gate.
  vitest.logger.error(shown)
  vitest.config.watch = false
  return { testModules: [], unhandledErrors: [] }
}
