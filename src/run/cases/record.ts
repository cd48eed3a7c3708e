import type { Case } from '../../benchmark/cases.ts'
import { goldText, scoreByBestGold } from '../../benchmark/golds.ts'
import type { Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord, Scores } from '../../contract/record.ts'
import { evidenceScores, textScores } from '../../scoring/standard.ts'
import { estimateTokens } from '../../text/tokens.ts'
import type { Setup } from '../plan/setup.ts'

export const PENDING: CaseRecord['error'] = {
  stage: 'pending',
  message: 'The run ended before this case did.',
}

/** The record of a case that has not run yet. */
export function pendingRecord({ id, scenario, question }: Case): CaseRecord {
  const { category, tags, text, rubric, evidence, unanswerable, doubt } = question
  return {
    id,
    scenario: scenario.id,
    category,
    tags,
    question: text,
    gold: goldText(question),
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
  return {
    ...evidenceScores(memories, question.evidence),
    contextTokens: memories.length > 0 ? estimateTokens(context) : 0,
    ...protocol.scoreRetrieval?.(question, memories, question.topK ?? settings.topK),
  }
}

/** The scores of an answer that need no judge. A chosen option has no wording to score. */
export function answerScores({ protocol }: Setup, question: Question, answer: string): Scores {
  return scoreByBestGold(question, (asked) => {
    const own = protocol.scoreAnswer?.(asked, answer)
    return { ...(!protocol.judgeless && textScores(answer, asked.gold, own?.f1)), ...own }
  })
}
