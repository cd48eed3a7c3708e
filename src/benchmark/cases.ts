import type { Benchmark, Dataset, Question, Scenario } from '../contract/benchmark.ts'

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
