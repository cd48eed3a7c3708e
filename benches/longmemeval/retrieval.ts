import type { Memory } from '../../src/contract/adapter.ts'
import type { Question } from '../../src/contract/benchmark.ts'
import type { MetricSpec, Scores } from '../../src/contract/record.ts'
import type { Options } from './benchmark.ts'
import { isUserTurn, sessionOfTurn } from './record.ts'

const LEVELS = { session: 'Session', turn: 'Turn' }
const MEASURES = {
  recallAll: { name: 'RecallAll', label: 'recall (all)' },
  recallAny: { name: 'RecallAny', label: 'recall (any)' },
  ndcg: { name: 'Ndcg', label: 'NDCG' },
}

type Scorer = (k: number) => RankingScores

export function retrievalMetrics({ cutoffs, sessionRanking }: Options): MetricSpec[] {
  return Object.entries(LEVELS).flatMap(([level, title]) =>
    cutoffs.flatMap((k) =>
      Object.values(MEASURES).map(
        ({ name, label }): MetricSpec => ({
          kind: 'mean',
          name: `${level}${name}At${k}`,
          label: `${title} ${label} at ${k}`,
          stage: 'search',
          needs: level === 'turn' || sessionRanking === 'turns' ? 'turnIds' : 'sessionIds',
        }),
      ),
    ),
  )
}

/** As upstream, the gold is the marked *user* turns, and a question without any is not scored. */
export function scoreRetrieval(
  question: Question,
  memories: Memory[],
  topK: number,
  { cutoffs, sessionRanking }: Options,
): Scores {
  const goldTurns = question.evidence?.turnIds?.filter(isUserTurn) ?? []
  if (goldTurns.length === 0) return {}
  const turns = rank(memories, turnsOf, isUserTurn)
  const scorers = {
    session:
      sessionRanking === 'turns'
        ? sessionsByTurns(turns, goldTurns)
        : scorerOf(rank(memories, sessionsOf), goldTurns.map(sessionOfTurn)),
    turn: scorerOf(turns, goldTurns),
  }
  const scores: Scores = {}
  for (const [level, scorer] of Object.entries(scorers)) {
    for (const k of cutoffs.filter((k) => k <= topK)) {
      for (const [measure, value] of Object.entries(scorer(k))) {
        scores[`${level}${MEASURES[measure as keyof RankingScores].name}At${k}`] = value
      }
    }
  }
  return scores
}

function turnsOf(memory: Memory): string[] {
  return memory.turnIds ?? []
}

function sessionsOf(memory: Memory): string[] {
  const sessions = turnsOf(memory).map(sessionOfTurn)
  return sessions.length === 0 && memory.sessionId ? [memory.sessionId] : sessions
}

/** The distinct units behind the hits, best first. */
function rank(
  memories: Memory[],
  unitsOf: (memory: Memory) => string[],
  counts: (unit: string) => boolean = () => true,
): string[] {
  const units = memories.map(unitsOf)
  // A hit of unknown origin still takes up a rank.
  const ranked = units.flatMap((ids, index) =>
    ids.length > 0 ? ids.filter(counts) : [`?${index}`],
  )
  return [...new Set(ranked)]
}

function scorerOf(ranked: string[], goldIds: string[]): Scorer {
  const ids = new Set(goldIds)
  return (k) => scoreRanking(ranked, { ids, units: ids.size }, k)
}

/** Upstream counts the unmarked turns of an evidence session as another, wrong session. */
function sessionsByTurns(turns: string[], goldTurns: string[]): Scorer {
  const sessionOf = (turn: string): string => `${sessionOfTurn(turn)}:${goldTurns.includes(turn)}`
  const gold = { ids: new Set(goldTurns.map(sessionOf)), units: goldTurns.length }
  return (k) => scoreSpanning(turns.map(sessionOf), gold, k)
}

/** What should be found. */
export interface Gold {
  ids: ReadonlySet<string>
  /** The corpus's units that bear one of the ids. Several can share one. */
  units: number
}

export interface RankingScores {
  recallAll: number
  recallAny: number
  ndcg: number
}

/** LongMemEval's retrieval measures for the first `k` of `ranked`. */
export function scoreRanking(ranked: readonly string[], gold: Gold, k: number): RankingScores {
  const top = ranked.slice(0, k)
  const ideal = discountedGain(new Array(Math.min(k, gold.units)).fill(true))
  return {
    recallAll: Number([...gold.ids].every((id) => top.includes(id))),
    recallAny: Number(top.some((id) => gold.ids.has(id))),
    ndcg: ideal > 0 ? discountedGain(top.map((id) => gold.ids.has(id))) / ideal : 0,
  }
}

/** For the sessions of ranked turns: the cut-off grows until it spans `k` different sessions. */
export function scoreSpanning(ranked: readonly string[], gold: Gold, k: number): RankingScores {
  const seen = new Set<string>()
  const last = ranked.findIndex((id) => seen.add(id).size === k)
  return scoreRanking(ranked, gold, last < 0 ? Math.max(k, ranked.length + 1) : last + 1)
}

/** Upstream's discount, under which ranks 1 and 2 weigh the same. */
function discountedGain(hits: boolean[]): number {
  return hits.reduce((sum, hit, index) => sum + Number(hit) / Math.max(1, Math.log2(index + 1)), 0)
}
