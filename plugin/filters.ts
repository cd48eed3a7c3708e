import type { Vitest } from 'vitest/node'
import { type Case, findGroup, type Groups, isInGroup } from '../src/benchmark/cases.ts'
import type { Benchmark } from '../src/contract/benchmark.ts'
import { suggest } from '../src/support/parse-options.ts'
import { oneLine, shorten } from '../src/support/terminal-text.ts'
import type { Briefing } from './channel.ts'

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

const PLAIN_WORD = /^[\p{L}\p{N}_-]+$/u
const ANY_CASE = String.raw`\S \[[^\]]+\](?: |$)`

/**
 * `-t` is a case-sensitive pattern over names, but `-t Temporal` should select exactly a category,
 * which only the worker knows. So a plain word is widened to every case, and handed over.
 */
export function createNameFilter(
  vitest: Vitest,
): () => Pick<Briefing, 'word' | 'filter' | 'filterArgs'> {
  let widened: { pattern: RegExp; word: string } | undefined
  return () => {
    const pattern = vitest.getGlobalTestNamePattern()
    const typed = widened && pattern === widened.pattern ? widened.word : pattern?.source
    const filter = [typed ?? [], vitest.config.tagsFilter ?? []].flat().join(' ')
    const filterArgs = [
      ...(typed === undefined ? [] : ['-t', typed]),
      ...(vitest.config.tagsFilter ?? []).flatMap((tags) => ['--tags-filter', tags]),
    ]
    if (typed === undefined || !PLAIN_WORD.test(typed)) return { filter, filterArgs }
    widened = { pattern: new RegExp(`${typed}|${ANY_CASE}`), word: typed }
    vitest.setGlobalTestNamePattern(widened.pattern)
    return { filter, filterArgs, word: typed }
  }
}

const MAX_QUESTION_LENGTH = 200

export function caseName({ question }: Case): string {
  return oneLine(
    `${question.id} [${question.category}] ${shorten(question.text, MAX_QUESTION_LENGTH)}`,
  )
}

export function tagsOf({ question }: Case, { aliases }: Groups): string[] {
  const own = [question.category, ...(question.tags ?? [])]
  return [...own, ...Object.keys(aliases).filter((alias) => own.includes(aliases[alias] ?? ''))]
}

/** A word that names a category or tag selects exactly that. Any other is looked for in the names. */
export function createWordFilter(
  word: string | undefined,
  groups: Groups,
): (item: Case) => boolean {
  if (word === undefined) return () => true
  const group = findGroup(groups, word)
  if (group) return ({ question }) => isInGroup(question, group)
  return (item) => `${item.scenario.id} ${caseName(item)}`.includes(word)
}

/** The optional categories that a filter names, other than to leave them out. */
export function requestedCategories(
  { optionalCategories = [] }: Benchmark,
  filter: string,
): string[] {
  const words: string[] =
    filter
      .toLowerCase()
      .replaceAll('_', '-')
      .match(/(?:!|\bnot )?[\p{L}\p{N}-]+/gu) ?? []
  return optionalCategories.filter((name) => words.includes(name.replaceAll('_', '-')))
}
