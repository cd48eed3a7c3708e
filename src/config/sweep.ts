// A list in `topK` or `split` makes one ordinary run for each value.

/** The settings that are swept, each with all its values. */
export interface Sweep {
  topK?: number[]
  split?: string[]
}

/** The values of one of a sweep's runs. Empty outside a sweep. */
export interface Point {
  topK?: number
  split?: string
  /** With repeats, in a sweep or not: which one, from 1. */
  repeat?: number
}

export function splitsIn(list: string | undefined): string[] {
  const names = (list ?? '').split(',').map((name) => name.trim())
  return [...new Set(names.filter(Boolean))]
}

/** One run's values of the settings that may be lists, and the lists themselves. */
export function sweptAt(
  given: { topK: number | number[]; split?: string },
  point: Point = {},
): { topK: number; split?: string; sweep?: Sweep } {
  const topKs = [given.topK].flat()
  const sweep = {
    ...(topKs.length > 1 && { topK: topKs }),
    ...(point.split && { split: splitsIn(given.split) }),
  }
  return { topK: Math.max(...topKs), ...point, ...(Object.keys(sweep).length > 0 && { sweep }) }
}

export function pointsOf({ topK, split }: Sweep): Point[] {
  const topKs: Point[] = topK?.map((topK) => ({ topK })) ?? [{}]
  return split?.flatMap((split) => topKs.map((point) => ({ split, ...point }))) ?? topKs
}

/** Each point once for each repeat. */
export function repeated(points: Point[], repeats: number): Point[] {
  if (repeats === 1) return points
  return points.flatMap((point) =>
    Array.from({ length: repeats }, (_, at) => ({ ...point, repeat: at + 1 })),
  )
}

/** `bm25 100k top-k 5`. */
export function nameAt(name: string, { split, topK, repeat }: Point = {}): string {
  return [name, split, topK && `top-k ${topK}`, repeat && `repeat ${repeat}`]
    .filter(Boolean)
    .join(' ')
}

/** Which of a sweep's runs has these values. */
export function pointIn(sweep: Sweep | undefined, { topK, split }: Point): Point {
  return { ...(sweep?.split && { split }), ...(sweep?.topK && { topK }) }
}

/** The top-k values that a run also searches with, on behalf of later runs. */
export function smallerTopKs({ sweep, topK }: { sweep?: Sweep; topK: number }): number[] {
  return sweep?.topK?.filter((other) => other < topK) ?? []
}
