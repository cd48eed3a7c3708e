import type { Memory } from '../adapter/types.ts'
import type { Case } from '../benchmark/cases.ts'
import type { Question } from '../benchmark/types.ts'
import { evidenceScores, textScores } from '../metrics/scores.ts'
import type { CaseRecord, Scores } from '../results/schema.ts'
import { extend } from '../support/extend.ts'
import { estimateTokens } from '../text/terms.ts'
import type { Setup } from './setup.ts'

export const PENDING: CaseRecord['error'] = {
  stage: 'pending',
  message: 'The run ended before this case did.',
}

/** The record of a case that has not run yet. */
export function pendingRecord({ id, scenario, question }: Case): CaseRecord {
  const { category, tags, text, gold, rubric, evidence, unanswerable, doubt } = question
  return {
    id,
    scenario: scenario.id,
    category,
    tags,
    question: text,
    gold,
    rubric,
    evidence,
    unanswerable,
    doubt,
    status: 'error',
    error: PENDING,
    answer: null,
    memories: null,
    correct: null,
    scores: {},
    timings: {},
    usage: {},
  }
}

/** Whether the backend's part is done, so that the case can go on without a store. */
export function isSearched({ memories, memoriesFile, answer }: CaseRecord): boolean {
  return memories !== null || memoriesFile !== undefined || answer !== null
}

export function retrievalScores(
  { protocol, settings }: Setup,
  question: Question,
  memories: Memory[],
  context: string,
): Scores {
  if (question.task === 'list') return {}
  return extend(evidenceScores(memories, question.evidence), {
    contextTokens: memories.length > 0 ? estimateTokens(context.length) : 0,
    ...protocol.scoreRetrieval?.(question, memories, question.topK ?? settings.topK),
  })
}

/** The scores of an answer that need no judge. A chosen option has no wording to score. */
export function answerScores({ protocol }: Setup, question: Question, answer: string): Scores {
  const own = protocol.scoreAnswer?.(question, answer)
  return Object.assign(protocol.judgeless ? {} : textScores(answer, question.gold, own?.f1), own)
}
