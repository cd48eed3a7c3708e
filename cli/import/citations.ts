import { createSupport } from '../../src/analysis/diagnosis/citations.ts'
import type { Case } from '../../src/benchmark/cases.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import { groupBy } from '../../src/support/collections.ts'
import type { Answers } from './answers.ts'

/** An imported memory's sources are claims, as an adapter's are: only those its text supports stay. */
export async function withSupportedCitations(
  answers: Answers['answers'],
  cases: readonly Case[],
): Promise<Answers['answers']> {
  const checked = new Map(answers)
  const citing = cases.filter(({ id }) =>
    answers.get(id)?.memories?.some(({ turnIds, sessionId }) => turnIds ?? sessionId),
  )
  for (const [scenario, items] of groupBy(citing, (item) => item.scenario)) {
    const history = await scenario.sessions()
    const turns = new Map(history.flatMap(({ turns }) => turns).map((turn) => [turn.id, turn]))
    const supported = createSupport([...turns.values()])

    const check = (memory: Memory): Memory => {
      const cited = [...new Set(memory.turnIds)].flatMap((id) => turns.get(id) ?? [])
      const session = history.find(({ id }) => id === memory.sessionId)
      return {
        ...memory,
        turnIds: memory.turnIds && supported(memory.text, cited).map(({ id }) => id),
        sessionId:
          supported(memory.text, session?.turns ?? []).length > 0 ? session?.id : undefined,
      }
    }
    for (const { id } of items) {
      const given = answers.get(id)
      if (given) checked.set(id, { ...given, memories: given.memories?.map(check) })
    }
  }
  return checked
}
