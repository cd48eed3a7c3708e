import { type Case, findGroup, type Groups, isInGroup } from '../../src/benchmark/cases.ts'
import type { Benchmark } from '../../src/contract/benchmark.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'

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
