import type { MetricSpec, RankedPiece, Scores } from '../contract/record.ts'

export interface Ranking {
  topK: number
  cutoffs: readonly number[]
}

function searchMetric(name: string, label: string): MetricSpec {
  return { name, label, kind: 'mean', stage: 'search' }
}

export const TEXT_RECALL = searchMetric('textRecall', 'Recall by text (est.)')

export function rankingMetrics({ topK, cutoffs }: Ranking): MetricSpec[] {
  return [
    searchMetric('sessionRecall', 'Session recall'),
    ...cutoffs.filter((k) => k <= topK).map((k) => searchMetric(`recallAt${k}`, `Recall at ${k}`)),
    searchMetric('mrr', 'Mean reciprocal rank'),
    searchMetric('ndcg', `NDCG at ${topK}`),
  ]
}

export function isRankingMetric({ name }: MetricSpec): boolean {
  return /^(?:sessionRecall|recallAt\d+|mrr|ndcg)$/.test(name)
}

/** trec_eval's `recall`, `recip_rank` and `ndcg_cut`, with each piece of evidence as a document. */
export function rankingScores(pieces: RankedPiece[] = [], { topK, cutoffs }: Ranking): Scores {
  if (pieces.length === 0) return {}
  const ranks = pieces.flatMap(({ rank }) => rank ?? []).sort((a, b) => a - b)
  const sessionsOf = (some: RankedPiece[]): number =>
    new Set(some.map(({ session }) => session)).size
  const ideal = pieces.map((_, at) => at + 1)
  const scores: Scores = {
    textRecall: pieces.filter(({ textRank }) => textRank).length / pieces.length,
    sessionRecall: sessionsOf(pieces.filter(({ sessionRank }) => sessionRank)) / sessionsOf(pieces),
    mrr: 1 / (ranks[0] ?? Infinity),
    ndcg: discountedGain(ranks, topK) / discountedGain(ideal, topK),
  }
  for (const k of cutoffs.filter((k) => k <= topK)) {
    scores[`recallAt${k}`] = ranks.filter((rank) => rank <= k).length / pieces.length
  }
  return scores
}

/** Pieces that share a hit take the ranks after it in turn, so that no order beats the ideal. */
function discountedGain(ranks: number[], topK: number): number {
  let gain = 0
  let place = 0
  for (const rank of ranks) {
    place = Math.max(rank, place + 1)
    if (place <= topK) gain += 1 / Math.log2(place + 1)
  }
  return gain
}
