import type { z } from 'zod'
import { UserError } from '../support/errors.ts'
import { oneLine, shorten } from '../support/terminal-text.ts'
import { type DateReading, withDateReading } from './date-order.ts'

const MAX_PROBLEMS = 3

/** Checks one piece of a data file. `place` names the file and where in it the piece lies. */
export function checkShape<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  place: string,
  dates: DateReading = {},
): z.output<Schema> {
  const result = withDateReading(dates, place, () => schema.safeParse(value, { reportInput: true }))
  if (result.success) return result.data
  const { issues } = result.error
  const problems = issues.slice(0, MAX_PROBLEMS).map(describeProblem)
  if (issues.length > MAX_PROBLEMS) problems.push(`and ${issues.length - MAX_PROBLEMS} more`)
  throw new UserError(
    `${place}: ${problems.join('; ')}. Correct it, or check that the file is for this benchmark.`,
  )
}

/** `what` names the place and the field, as the start of a sentence. */
export function refuseRepeats(ids: Iterable<string>, what: string): void {
  const seen = new Set<string>()
  for (const id of ids) {
    if (seen.has(id)) {
      throw new UserError(
        `${what} "${shorten(oneLine(id), 100)}" appears twice. Remove one, or give it another id.`,
      )
    }
    seen.add(id)
  }
}

function describeProblem(issue: z.core.$ZodIssue): string {
  const field = issue.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '')
  const missing = issue.code !== 'custom' && issue.input === undefined
  const problem = missing ? ' is missing' : `: ${issue.message.replace(/^Invalid input: /, '')}`
  return shorten(oneLine(`${field || 'the item'}${problem}`), 300)
}
