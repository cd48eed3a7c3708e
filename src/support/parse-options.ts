import { distance } from 'fastest-levenshtein'
import type { z } from 'zod'
import { UserError } from './errors.ts'

/** The keys of an object schema, also behind `z.preprocess`; none for any other schema. */
export function keysOf(schema: z.ZodType | undefined): string[] {
  if (schema && 'out' in schema) return keysOf(schema.out as z.ZodType)
  return schema && 'shape' in schema ? Object.keys(schema.shape as object) : []
}

/** Checks users' options, refusing a misspelt name or a bad value with the nearest valid one. */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  given: unknown,
  where: string,
): z.output<Schema> {
  // Options are read too seldom to repay the code that zod would generate for them.
  const result = schema.safeParse(given, { reportInput: true, jitless: true })
  if (result.success) return result.data
  const problems = result.error.issues.map((issue) => describeIssue(issue, keysOf(schema)))
  throw new UserError(`In ${where}: ${problems.join(' ')}`)
}

export function describeIssue(issue: z.core.$ZodIssue, validKeys: string[] = []): string {
  const place = issue.path.length > 0 ? `${issue.path.join('.')}: ` : ''
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys
    const cure = place ? 'Remove it.' : suggest(key, validKeys)
    return `${place}"${key}" is not an option. ${cure}`
  }
  if (issue.code === 'invalid_value') {
    const value = String(issue.input)
    return `${place}"${value}" is not valid. ${suggest(value, issue.values.map(String))}`
  }
  return `${place}${issue.message}.`
}

const MAX_LISTED = 15

export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const gap = (candidate: string): number => distance(word.toLowerCase(), candidate.toLowerCase())
  return candidates.toSorted((a, b) => gap(a) - gap(b))[0]
}

/** The cure for a mistyped name: the nearest valid one, and all of them when they are few. */
export function suggest(word: string, candidates: readonly string[]): string {
  const best = nearest(word, candidates)
  if (best === undefined) return 'There are none to choose from.'
  const listed = candidates.length > 1 && candidates.length <= MAX_LISTED
  return `Did you mean "${best}"?${listed ? ` Valid: ${candidates.join(', ')}.` : ''}`
}
