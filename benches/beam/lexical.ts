import type { Question } from '../../src/contract/benchmark.ts'
import { isAbstention, lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import type { ScoreVerdict } from '../../src/scoring/verdicts.ts'

const LEAD_IN = /^LLM response should (?:(?!avoid)[a-z ]{1,20}:)?\s*/i
const PROHIBITION = /^avoids?\b:?\s*(?:\w+ing\s)?/i

/** Scores a nugget by its words, less the lead-in that most nuggets share. */
export function lexicalNugget(question: Question, nugget: string, answer: string): ScoreVerdict {
  if (question.unanswerable) {
    const { correct, reason = '' } = lexicalLabel(question, answer)
    return { score: Number(correct), reason }
  }
  const content = nugget.replace(LEAD_IN, '')
  if (!PROHIBITION.test(content)) return lexicalScore(content, answer)
  if (answer.trim() === '' || isAbstention(answer)) {
    return { score: 0, reason: 'The reply does not answer.' }
  }
  const { score, reason } = lexicalScore(content.replace(PROHIBITION, ''), answer)
  return { score: 1 - score, reason: `${reason} It should avoid them.` }
}

export function lexicalSameEvent(event: string, line: string): boolean {
  return lexicalScore(event.replace(LEAD_IN, ''), line).score === 1
}

/** For each event, the number of the first line that tells of it, or -1. */
export function lexicalPositions(events: string[], answer: string): number[] {
  const lines = answer.split('\n')
  return events.map((event) => lines.findIndex((line) => lexicalSameEvent(event, line)) + 1 || -1)
}
