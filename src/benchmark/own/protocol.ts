import { variableName } from '../../config/variables.ts'
import type { Attempt, Grade, JudgeKind, Protocol } from '../../contract/benchmark.ts'
import { textScores } from '../../scoring/scores.ts'
import { UserError } from '../../support/errors.ts'
import { momentInWords } from '../../text/moment.ts'
import { gradeByAnyGold } from '../golds.ts'
import { checkGradable, defaultGrade, isGradedByGold, judgeCalls } from './grade.ts'
import type { BenchmarkDefinition } from './input.ts'
import { ANSWER_TEMPLATE, JUDGES } from './prompts.ts'

export function protocolOf<Data>(
  definition: BenchmarkDefinition<Data>,
  judge: JudgeKind,
): Protocol<Data> {
  const { name, answerPrompt = ANSWER_TEMPLATE, judgeless, metrics, headline } = definition
  if (judge === 'published' && !judgeless) {
    throw new UserError(
      `${name} has no published judge. Set ${variableName(name, 'judge')}=builtin.`,
    )
  }

  async function grade(attempt: Attempt<Data>): Promise<Grade> {
    const verdict = await definition.grade?.(attempt)
    if (typeof verdict === 'boolean')
      return { correct: verdict, scores: { accuracy: Number(verdict) } }
    if (verdict)
      return { ...verdict, scores: { accuracy: Number(verdict.correct), ...verdict.scores } }
    if (judgeless)
      throw new UserError(
        `${name} is judgeless, but its "grade" gave no verdict. Return true or false.`,
      )
    checkGradable(attempt.question, attempt.question.id)
    return defaultGrade(attempt)
  }

  return {
    answer: {
      template: answerPrompt,
      values: { now: ({ time }) => (time ? momentInWords(time) : 'not known') },
    },
    judges: judgeless ? {} : JUDGES,
    judgeless,
    metrics,
    headline,
    // The core takes a judgeless answer for a chosen option, which has no wording to score.
    ...(judgeless && { scoreAnswer: (question, answer) => textScores(answer, question.gold) }),
    grade: (attempt) =>
      isGradedByGold(attempt.question) ? gradeByAnyGold(attempt, grade) : grade(attempt),
    judgeCalls: judgeless ? () => 0 : judgeCalls,
  }
}
