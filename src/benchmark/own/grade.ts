import type { Attempt, Grade, Question } from '../../contract/benchmark.ts'
import { lexicalLabel, lexicalScore } from '../../scoring/lexical.ts'
import { gradeOfNuggets } from '../../scoring/verdicts.ts'
import { UserError } from '../../support/errors.ts'
import { goldsOf } from '../golds.ts'
import { JUDGES } from './prompts.ts'

/** By abstention if the question is unanswerable, else by its rubric, else by its gold answer. */
export async function defaultGrade({ question, answer, judge }: Attempt): Promise<Grade> {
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

export function isGradedByGold({ gold, rubric, unanswerable }: Question): boolean {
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
