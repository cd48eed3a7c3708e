import type { Scenario } from '../../contract/benchmark.ts'

const ALWAYS_LISTED_STEPS = 1000
const GROWTH = 1.01

/**
 * Says after which steps to list a store that has this many turns. To list all of it after each of
 * thousands of steps would take time that grows with their square.
 */
export function createListSchedule({ steps }: Scenario): (step: number, turns: number) => boolean {
  const isListGraded = steps.some(({ questions }) => questions.some(({ task }) => task === 'list'))
  let listedTurns = 0
  return (step, turns) => {
    const isNeeded = isListGraded || step < ALWAYS_LISTED_STEPS || step === steps.length - 1
    if (!isNeeded && turns < GROWTH * listedTurns) return false
    listedTurns = turns
    return true
  }
}
