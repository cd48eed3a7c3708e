import { suggest } from '../src/support/parse-options.ts'

/** The tags and tag patterns that `--tags-filter` mentions. */
export function tagsInFilter(expressions: readonly string[] = []): string[] {
  const words = expressions.join(' ').match(/[^\s!()&|]+/g) ?? []
  return [...new Set(words)].filter((word) => !/^(?:and|or|not)$/i.test(word))
}

export function matchesTag(pattern: string, tags: readonly string[]): boolean {
  const source = pattern.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.*')
  return tags.some((tag) => new RegExp(`^${source}$`).test(tag))
}

/** Vitest would take a mistyped tag for one that no case has, and run the rest of the filter. */
export function describeUnknownTag(
  asked: readonly string[],
  known: readonly string[],
): string | undefined {
  const unknown = asked.find((pattern) => !matchesTag(pattern, known))
  return (
    unknown && `--tags-filter: there is no category or tag "${unknown}". ${suggest(unknown, known)}`
  )
}
