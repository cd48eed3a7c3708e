import { z } from 'zod'
import { judgeNumber, readJsonReply, reasonField } from '../../src/scoring/verdicts.ts'
import { nearestHalf } from '../shared/published.ts'
import type { Rubric } from './options.ts'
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
