import type { Memory } from '../../src/contract/adapter.ts'
import type { CaseRecord, Quote } from '../../src/contract/record.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { type Allowance, cut, type Omissions } from './budget.ts'
import type { PageMemory } from './data.ts'

/** Gives each case's quotes and hits as JSON members: as many of the best as fit its share. */
export function createHitWriter(
  allowance: Allowance,
  omissions: Omissions,
): (record: CaseRecord) => string {
  const quotePositions = new Map<string, number>()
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

  function writeQuote(quote: Quote): string | number | undefined {
    const json = inertJson(quote)
    const position = quotePositions.get(json)
    if (position !== undefined || !allowance.spend(Buffer.byteLength(json))) return position
    quotePositions.set(json, quotePositions.size)
    return json
  }

  return (record) => {
    allowance.grant()
    const quotes = record.quotes?.flatMap((quote) => writeQuote(quote) ?? []) ?? []
    const memories = record.memories ?? []
    const hits: string[] = []
    for (const memory of memories) {
      const json = write(memory)
      if (json === undefined) break
      hits.push(json)
    }
    omissions.memories += memories.length - hits.length
    return `"quotes":[${quotes.join()}],"hits":[${hits.join()}]`
  }
}

function shortScore(score: number): number {
  return Math.abs(score) < 0.01 ? Number(score.toPrecision(4)) : Math.round(score * 1e4) / 1e4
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
