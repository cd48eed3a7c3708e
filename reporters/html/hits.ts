import type { Memory } from '../../src/contract/adapter.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { createAllowance, cut, type Omissions } from './budget.ts'
import type { PageMemory } from './data.ts'

/** Gives each case's hits as JSON: as many of the best as its share holds. */
export function createHitWriter(
  cases: number,
  omissions: Omissions,
): (memories: Memory[]) => string {
  const allowance = createAllowance(cases)
  const written = new Map<string, { memory: PageMemory; position: number }>()
  let count = 0

  function write(hit: Memory): string | undefined {
    const text = cut(hit.text, omissions)
    const score = typeof hit.score === 'number' ? `,${shortScore(hit.score)}` : ''
    const earlier = written.get(text)
    if (earlier && hasSameOrigin(earlier.memory, hit)) {
      const json = `[${earlier.position}${score}]`
      return allowance.spend(json.length) ? json : undefined
    }
    const { time, validUntil, turnIds, sessionId } = hit
    const memory = { text, time, validUntil, turnIds, sessionId }
    const json = `[${inertJson(memory)}${score}]`
    if (!allowance.spend(Buffer.byteLength(json))) return undefined
    written.set(text, { memory, position: count })
    count += 1
    return json
  }

  return (memories) => {
    allowance.grant()
    const hits: string[] = []
    for (const memory of memories) {
      const json = write(memory)
      if (json === undefined) break
      hits.push(json)
    }
    omissions.memories += memories.length - hits.length
    return `[${hits.join()}]`
  }
}

function shortScore(score: number): number {
  return Math.abs(score) < 0.01 ? score : Math.round(score * 1e4) / 1e4
}

function hasSameOrigin(a: PageMemory, b: PageMemory): boolean {
  return (
    a.time === b.time &&
    a.validUntil === b.validUntil &&
    a.sessionId === b.sessionId &&
    a.turnIds?.length === b.turnIds?.length &&
    (a.turnIds ?? []).every((id, at) => id === b.turnIds?.[at])
  )
}
