import type { Call, Memory, Scope, Session } from '../../src/kit.ts'
import { dayOf, untilStable } from '../../src/kit.ts'
import { contentOf, nothingExtracted, stepSessions } from '../shared/readiness.ts'

const SERVICE = 'Redis Agent Memory'

/**
 * A system message to open a session with. The extractor takes no instructions and sees only text.
 * It is told to count dates from the day of the run, and to call a person just "User".
 */
export function briefing(session: Session): string | undefined {
  const day = dayOf(session)
  const names = [...new Set(session.turns.flatMap(({ speaker }) => speaker ?? []))]
  const sentences = [
    day &&
      `This conversation took place on ${day}. Count "yesterday", "last week" and the like from ` +
        'that day, not from the current date.',
    names.length > 1 &&
      `${names.join(' and ')} are people, and none of them is the application user. Keep what ` +
        'each of them says, under their own name.',
  ]
  return sentences.filter(Boolean).join(' ') || undefined
}

export interface Extraction {
  /** Call after each session is written. */
  expect(session: Session): void
  ready(call: Call): Promise<boolean>
}

/**
 * Neither edition tells when memories are indexed, or that an extraction failed. A memory that
 * names a session is the sign of progress. A session may yield none, which takes `settleMs` to see.
 */
export function watchExtraction(
  scope: Scope,
  list: (call: Call) => Promise<Memory[]>,
  { stableMs, settleMs }: { stableMs: number; settleMs: number },
): Extraction {
  const step = stepSessions(scope.state, SERVICE)
  let memories: Memory[] = []
  const quietFor = (ms: number) =>
    untilStable(async () => contentOf(memories), { stableMs: ms, settleMs: ms })
  const stable = quietFor(stableMs)
  const settled = quietFor(settleMs)
  return {
    expect({ id, turns }) {
      step.note(id, turns)
      stable.reset()
      settled.reset()
    },
    async ready(call) {
      if (step.ids().length === 0) return true
      memories = await list(call)
      const sources = new Set(memories.map(({ sessionId }) => sessionId))
      const silent = step.ids().filter((id) => !sources.has(id))
      const [isStable, isSettled] = [await stable.ready(call), await settled.ready(call)]
      if (!(silent.length === 0 ? isStable : isSettled)) return false
      if (memories.length === 0) throw nothingExtracted(SERVICE)
      // A memory that names no session may have come from any of them.
      step.confirm(sources.has(undefined) ? [] : silent)
      return true
    },
  }
}
