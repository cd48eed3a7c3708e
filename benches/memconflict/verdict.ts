import { z } from 'zod'
import type { Memory } from '../../src/contract/adapter.ts'
import type { Question } from '../../src/contract/benchmark.ts'
import { isAbstention, lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import { judgeNumber, readJsonReply, reasonField } from '../../src/scoring/verdicts.ts'
import { nearestHalf } from '../shared/published.ts'
import type { Rubric } from './benchmark.ts'
import type { Conflict } from './schema.ts'
import type { Verdict } from './scores.ts'

/** What a prompt calls the parts of its verdict. */
export interface Fields {
  score: string
  diagnostic?: string
  rank: string
  reason: string
}

const numberField = z.union([z.boolean().transform(Number), judgeNumber])

function between(low: number, high: number): z.ZodType<number> {
  return numberField.pipe(z.number().min(low).max(high))
}

/** Rounds as upstream does, but a missing field or a value outside the rubric is unreadable. */
export function verdictReader(conflict: Conflict, rubric: Rubric, fields: Fields) {
  const schema = z.object({
    [fields.score]: between(rubric === 'penalty' ? -1 : 0, 1),
    [fields.rank]: numberField,
    [fields.reason]: reasonField,
    ...(fields.diagnostic && { [fields.diagnostic]: between(0, 1) }),
  })
  return (reply: string): Verdict => {
    const values: Record<string, unknown> = readJsonReply(reply, schema)
    return {
      score: roundScore(Number(values[fields.score]), conflict, rubric),
      diagnostic: fields.diagnostic ? Math.trunc(Number(values[fields.diagnostic])) : 0,
      rank: Math.trunc(Number(values[fields.rank])),
      reason: String(values[fields.reason]),
    }
  }
}

function roundScore(score: number, conflict: Conflict, rubric: Rubric): number {
  if (score <= 0) return score <= -0.5 ? -1 : 0
  if (conflict !== 'conditional_conflict') return nearestHalf(score)
  return rubric === 'penalty' ? Math.round(score) : Math.trunc(score)
}

const CHANGE = /\b(?:chang|mov|switch|becam|now\b|no longer|used to)/i
const CLASH = /\b(?:inconsisten|conflict|contradict|disagree|uncertain)/i

/** Word overlap with the gold answer, and a few telling words for the diagnostics. */
export function lexicalVerdict(
  question: Question<Conflict>,
  answer: string,
  hits: Memory[],
  rubric: Rubric,
): Verdict {
  const gold = question.gold ?? ''
  const overlap = lexicalScore(gold, answer).score
  const isWrong = overlap === 0 && !isAbstention(answer)
  const credit = question.data === 'conditional_conflict' ? Math.trunc(overlap) : overlap
  const shows =
    question.data === 'static_conflict' ? CLASH.test(answer) : overlap > 0 && CHANGE.test(answer)
  return {
    score: isWrong && rubric === 'penalty' ? -1 : credit,
    diagnostic: Number(shows),
    rank: hits.findIndex((hit) => lexicalScore(gold, hit.text).score > 0) + 1,
    reason: lexicalLabel(question, answer).reason ?? '',
  }
}
