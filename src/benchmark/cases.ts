import type { Settings } from '../config/schema.ts'
import type { Benchmark, Dataset, Question, Scenario } from '../contract/benchmark.ts'
import { groupBy } from '../support/collections.ts'
import { UserError } from '../support/errors.ts'
import { sha256 } from '../support/hash.ts'
import { suggest } from '../support/parse-options.ts'

/** One question, placed in its data set. */
export interface Case {
  /** `<scenario>/<question>`. */
  id: string
  scenario: Scenario
  scenarioIndex: number
  stepIndex: number
  question: Question
}

export function casesOf({ scenarios }: Dataset): Case[] {
  return scenarios.flatMap((scenario, scenarioIndex) =>
    scenario.steps.flatMap(({ questions }, stepIndex) =>
      questions.map((question) => ({
        id: `${scenario.id}/${question.id}`,
        scenario,
        scenarioIndex,
        stepIndex,
        question,
      })),
    ),
  )
}

/** The names by which cases can be selected, reported and gated. */
export interface Groups {
  categories: string[]
  tags: string[]
  aliases: Record<string, string>
}

export function groupsOf(benchmark: Benchmark, cases: readonly Case[]): Groups {
  const categories = new Set([
    ...benchmark.categories,
    ...cases.map(({ question }) => question.category),
  ])
  const tags = new Set(cases.flatMap(({ question }) => question.tags ?? []))
  return {
    categories: [...categories],
    tags: [...tags].filter((tag) => !categories.has(tag)).sort(),
    aliases: benchmark.aliases ?? {},
  }
}

/** The category or tag that a name stands for, in any letter case and with `_` for `-`. */
export function findGroup({ categories, tags, aliases }: Groups, name: string): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[_ ]/g, '-')
  const names = [...categories, ...tags, ...Object.keys(aliases)]
  const found = names.find((other) => plain(other) === plain(name))
  return found && (Object.hasOwn(aliases, found) ? aliases[found] : found)
}

export function isInGroup(
  { category, tags }: Pick<Question, 'category' | 'tags'>,
  group: string,
): boolean {
  return category === group || (tags?.includes(group) ?? false)
}

/** How many of a scenario's sessions the questions of a step may see. */
export function sessionsThrough({ steps }: Scenario, stepIndex: number): number {
  return steps.slice(0, stepIndex + 1).reduce((sum, step) => sum + step.sessionCount, 0)
}

export type Selection = Pick<
  Settings,
  'categories' | 'scenarios' | 'limit' | 'perCategory' | 'seed'
>

/** The cases that the settings choose, in data-set order. `requested` adds optional categories. */
export function selectCases(
  benchmark: Benchmark,
  dataset: Dataset,
  selection: Selection,
  requested: readonly string[] = [],
): Case[] {
  const all = casesOf(dataset)
  const left = (benchmark.optionalCategories ?? []).filter((name) => !requested.includes(name))
  const groups = selection.categories && namedGroups(groupsOf(benchmark, all), selection.categories)
  const scenarios = selection.scenarios && findScenarios(dataset.scenarios, selection.scenarios)
  const chosen = all.filter(({ question, scenario }) => {
    if (scenarios && !scenarios.has(scenario)) return false
    return groups
      ? groups.some((group) => isInGroup(question, group))
      : !left.includes(question.category)
  })
  return subset(chosen, selection)
}

function namedGroups(groups: Groups, names: string[]): string[] {
  return names.flatMap((name) => {
    const group = findGroup(groups, name)
    if (group) return group
    if (name.toLowerCase() === 'all') return groups.categories
    const valid = [...groups.categories, ...groups.tags]
    throw new UserError(
      `MEMTRIAL_CATEGORIES: there is no category "${name}". ${suggest(name, valid)}`,
    )
  })
}

/** By id, by index from 0, or by a range of indexes. An id wins over an index. */
export function findScenarios(scenarios: Scenario[], names: string[]): Set<Scenario> {
  const found = names.flatMap((name) => {
    const byId = scenarios.find(({ id }) => id === name)
    if (byId) return byId
    const [, first, last = first] = /^(\d+)(?:\s*(?:-|\.\.)\s*(\d+))?$/.exec(name) ?? []
    if (Number(first) <= Number(last) && Number(last) < scenarios.length) {
      return scenarios.slice(Number(first), Number(last) + 1)
    }
    const ids = scenarios.map(({ id }) => id)
    throw new UserError(
      `There is no scenario "${name}". Give ids, or indexes and ranges within 0-${ids.length - 1}. ${suggest(name, ids)}`,
    )
  })
  return new Set(found)
}

/** Stratified by category. A case's draw depends on the seed and its id alone, so subsets nest. */
function subset(cases: Case[], { limit, perCategory, seed }: Selection): Case[] {
  if (limit === undefined && perCategory === undefined) return cases
  const drawn = cases
    .map((item) => ({ item, lot: sha256(`${seed}/${item.id}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
  const strata = [...groupBy(drawn, ({ item }) => item.question.category).values()]
  // Every category gets one case first; after that they fill in proportion to their size.
  const queue = strata
    .map((stratum) => stratum.slice(0, perCategory))
    .flatMap((stratum) => stratum.map(({ item }, rank) => ({ item, turn: rank / stratum.length })))
    .sort((a, b) => a.turn - b.turn)
  const kept = new Set(queue.slice(0, limit).map(({ item }) => item))
  return cases.filter((item) => kept.has(item))
}
