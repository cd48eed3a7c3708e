import type { Awaitable } from '../../src/contract/adapter.ts'

export type SameEvent = (event: string, line: string) => Awaitable<boolean>

/** Replaces each line by the first event that it tells of and no earlier line took. */
export async function alignLines(
  events: string[],
  lines: string[],
  sameEvent: SameEvent,
): Promise<string[]> {
  const unused = new Map(events.entries())

  async function take(line: string): Promise<string | undefined> {
    for (const [index, event] of unused) {
      if (!(await sameEvent(event, line))) continue
      unused.delete(index)
      return event
    }
    return undefined
  }

  const aligned: string[] = []
  for (const line of lines) aligned.push((await take(line)) ?? line)
  return aligned
}

/** Kendall's tau-b of paired ranks; `null` when all of one side are tied. */
function kendallTau(pairs: [number, number][]): number | null {
  let agreement = 0
  let untiedFirst = 0
  let untiedSecond = 0
  for (const [index, [first, second]] of pairs.entries()) {
    for (const [otherFirst, otherSecond] of pairs.slice(index + 1)) {
      agreement += Math.sign(first - otherFirst) * Math.sign(second - otherSecond)
      untiedFirst += Number(first !== otherFirst)
      untiedSecond += Number(second !== otherSecond)
    }
  }
  const scale = Math.sqrt(untiedFirst * untiedSecond)
  return scale === 0 ? null : agreement / scale
}

function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole
}

export interface OrderScores {
  precision: number
  recall: number
  f1: number
  /** Tau-b moved to the range 0 to 1; `null` when there is no pair to order. */
  tau: number | null
}

/** The official scores of aligned lines. Lines that match no event take part in the ranking. */
export function scoreAlignment(events: string[], aligned: string[]): OrderScores {
  const found = new Set(aligned.filter((line) => events.includes(line))).size
  const extra = aligned.filter((line) => !events.includes(line)).length
  const missing = events.filter((event) => !aligned.includes(event)).length
  const precision = share(found, found + extra)
  const recall = share(found, found + missing)

  const items = [...new Set([...events, ...aligned])]
  const rank = (list: string[], item: string) => list.lastIndexOf(item) + 1 || items.length + 1
  const tau = kendallTau(items.map((item) => [rank(events, item), rank(aligned, item)]))
  return {
    precision,
    recall,
    f1: share(2 * precision * recall, precision + recall),
    tau: tau === null ? null : (tau + 1) / 2,
  }
}

/** OmniMemEval's score, from each event's position in the answer (below 1 if it is absent). */
export function scorePositions(eventCount: number, positions: number[]): number {
  const found = [...positions.slice(0, eventCount).entries()].filter(([, position]) => position > 0)
  const tau = kendallTau(found) ?? 0
  return ((tau + 1) / 2) * (found.length / eventCount)
}
