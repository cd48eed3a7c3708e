import { variableName } from '../../config/variables.ts'
import type { Attempt, Grade, JudgeKind, Protocol, Question } from '../../contract/benchmark.ts'
import { lexicalLabel, lexicalScore } from '../../scoring/lexical.ts'
import { textScores } from '../../scoring/standard.ts'
import { gradeOfNuggets } from '../../scoring/verdicts.ts'
import { UserError } from '../../support/errors.ts'
import { momentInWords } from '../../text/render.ts'
import { goldsOf, gradeByAnyGold } from '../golds.ts'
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

/** By abstention if the question is unanswerable, else by its rubric, else by its gold answer. */
async function defaultGrade({ question, answer, judge }: Attempt): Promise<Grade> {
  const values = { question: question.text, gold: question.gold ?? '', answer }
  const rubric = rubricOf(question)
  if (rubric.length === 0) {
    if (!judge) return lexicalLabel(question, answer)
    return judge.verdict(question.unanswerable ? JUDGES.abstention : JUDGES.gold, values)
  }
  const nuggets = rubric.map(async (nugget) => {
    const verdict = judge
      ? await judge.verdict(JUDGES.nugget, { ...values, nugget })
      : lexicalScore(nugget, answer)
    return { text: nugget, ...verdict }
  })
  return gradeOfNuggets(await Promise.all(nuggets))
}

export function judgeCalls(question: Question): number {
  return rubricOf(question).length || (isGradedByGold(question) ? goldsOf(question).length : 1)
}

function isGradedByGold({ gold, rubric, unanswerable }: Question): boolean {
  return gold !== null && !rubric && !unanswerable
}

export function checkGradable(
  { gold, rubric, unanswerable, evidence }: Question,
  id: string,
): void {
  if (gold !== null || rubric || unanswerable) return
  throw new UserError(
    `The question ${id} has nothing to be graded by. ` +
      'Give it "gold", "rubric" or "unanswerable": true.' +
      (evidence ? ' Its evidence is enough for a run with MEMTRIAL_UNTIL=search.' : ''),
  )
}

function rubricOf({ rubric = [], unanswerable }: Question): string[] {
  return unanswerable ? [] : rubric
}
