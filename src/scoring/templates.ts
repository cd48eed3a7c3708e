import { UserError } from '../support/errors.ts'

/**
 * Fills `{name}` in one pass, so values may hold braces or `$`. As in Python's `format`, `{{` and
 * `}}` give single braces; any other brace stays as it is.
 */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{|\}\}|\{([^{}]+)\}/g, (match, name: string | undefined) => {
    if (name === undefined) return match.charAt(0)
    return Object.hasOwn(values, name) ? (values[name] ?? '') : match
  })
}

/** The text from `opener` to the next `"""` in Python source, which is read and never run. */
export function readPythonTemplate(source: string, opener: string, occurrence = 0): string {
  const [template, ...rest] = source.split(opener)[occurrence + 1]?.split('"""') ?? []
  if (template !== undefined && rest.length > 0) return template
  throw new UserError(
    `The published judge's file has no template that starts with ${opener.trim()}. ` +
      'Run `memtrial datasets verify`, or use MEMTRIAL_JUDGE=builtin.',
  )
}
