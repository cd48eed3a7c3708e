import { z } from 'zod'
import { parsePythonLiteral } from '../../src/data/python-literal.ts'
import { UserError } from '../../src/support/errors.ts'

/** The option that chooses the answer prompt, apart from the judge. */
export const answerPromptOption = z.enum(['builtin', 'published']).default('builtin')

const STRING = /\s*f?("(?:[^"\\\n]|\\.)*")/gy

/** The text from `opener` to the next `"""` in Python source, which is read and never run. */
export function readPythonTemplate(source: string, opener: string, occurrence = 0): string {
  const [template, ...rest] = source.split(opener)[occurrence + 1]?.split('"""') ?? []
  if (template !== undefined && rest.length > 0) return template
  throw missingFromPublished(`template that starts with ${opener.trim()}`)
}

/** The adjacent one-line strings that follow `opener` in Python source, joined. Nothing is run. */
export function readPythonStrings(source: string, opener: string): string {
  const literals = [...(source.split(opener)[1] ?? '').matchAll(STRING)]
  if (literals.length === 0) throw missingFromPublished(`text after ${opener.trim()}`)
  return literals.map(([, literal = '']) => parsePythonLiteral(literal)).join('')
}

/** Resolves the escapes that prompts use: `\n`, and a backslash that joins two lines. */
export function unescapePython(template: string): string {
  return template.replaceAll('\\\n', '').replaceAll('\\n', '\n')
}

export function missingFromPublished(what: string): UserError {
  return new UserError(
    `Upstream's prompt file has no ${what}. ` +
      'Run `memtrial datasets verify`, or use MEMTRIAL_JUDGE=builtin and no profile.',
  )
}

/** The nearest of 0, 0.5 and 1, as upstream scorers round a judge's number. */
export function nearestHalf(score: number): number {
  return Math.round(score * 2) / 2
}

/** JSON with other characters than ASCII's escaped, as Python writes it. */
export function asciiJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/** What the pattern's first group matches in upstream's source. */
export function readMatch(source: string, pattern: RegExp, index = 0): string {
  const match = [...source.matchAll(pattern)][index]?.[1]
  if (match === undefined) throw missingFromPublished(`match ${index + 1} of ${pattern.source}`)
  return match
}

/** Gives Python's `{}` placeholders names, in order. */
export function withNames(template: string, names: string[]): string {
  return names.reduce((named, name) => named.replace('{}', `{${name}}`), template)
}
