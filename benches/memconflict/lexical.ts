import type { Memory } from '../../src/contract/adapter.ts'
import type { Question } from '../../src/contract/benchmark.ts'
import { isAbstention, lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import type { Rubric } from './options.ts'
import type { Conflict } from './schema.ts'
import type { Verdict } from './scores.ts'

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
