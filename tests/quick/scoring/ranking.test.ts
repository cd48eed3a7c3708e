import { expect, test } from 'vitest'
import { rankingMetrics, rankingScores } from '../../../src/scoring/ranking.ts'

const RANKING = { topK: 10, cutoffs: [1, 5, 10, 20] }

function piecesAt(ranks, count) {
  return Array.from({ length: count }, (_, at) => ({ session: 's', rank: ranks[at] }))
}

// From pytrec_eval: recip_rank, ndcg_cut.10 and recall.1,5,10.
test.each([
  [[1], 1, [1, 1, 1, 1, 1]],
  [[3], 1, [0.333333, 0.5, 0, 1, 1]],
  [[7, 2], 3, [0.5, 0.452508, 0, 0.333333, 0.666667]],
  [[1, 2, 3], 3, [1, 1, 0.333333, 1, 1]],
  [[], 2, [0, 0, 0, 0, 0]],
  [[4, 5, 10], 12, [0.25, 0.243552, 0, 0.166667, 0.25]],
])('evidence at the ranks %j, of %d pieces, scores as in trec_eval', (ranks, count, expected) => {
  const scores = rankingScores(piecesAt(ranks, count), RANKING)
  const names = ['mrr', 'ndcg', 'recallAt1', 'recallAt5', 'recallAt10']
  expect(names.map((name) => Number(scores[name].toFixed(6)))).toEqual(expected)
})

test('a hit with all the evidence is ideal, and no better', () => {
  expect(rankingScores(piecesAt([1, 1, 1], 3), RANKING)).toMatchObject({ ndcg: 1, recallAt1: 1 })
})

test('a session counts once, however many of its turns are evidence', () => {
  const pieces = ['a', 'a', 'b'].map((session) => ({ session, sessionRank: Number(session < 'b') }))
  expect(rankingScores(pieces, RANKING).sessionRecall).toBe(0.5)
})

test('there is no score beyond top-k, or without evidence', () => {
  expect(rankingMetrics(RANKING).map(({ name }) => name)).not.toContain('recallAt20')
  expect(rankingScores(piecesAt([1], 1), RANKING)).not.toHaveProperty('recallAt20')
  expect(rankingScores(undefined, RANKING)).toEqual({})
})
