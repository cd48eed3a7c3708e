import { officialGrader } from '../../datasets/catalogue/longmemeval.ts'
import type {
  Attempt,
  Grade,
  Protocol,
  ProtocolContext,
  Question,
} from '../../src/contract/benchmark.ts'
import { lexicalLabel, lexicalScore } from '../../src/scoring/lexical.ts'
import { rightOrWrong } from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import { momentInWords } from '../../src/text/render.ts'
import type { Options } from './benchmark.ts'
import { ANSWER_TEMPLATE, JUDGES, type Rule } from './prompts.ts'
import { readPublishedJudges } from './published.ts'
import type { QuestionType } from './record.ts'
import { retrievalMetrics, scoreRetrieval } from './retrieval.ts'

const RULES: Record<QuestionType, Rule> = {
  'single-session-user': 'fact',
  'single-session-assistant': 'fact',
  'single-session-preference': 'preference',
  'multi-session': 'fact',
  'temporal-reasoning': 'temporal',
  'knowledge-update': 'update',
}

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<null>> {
  const { options, files } = context
  const judges =
    context.judge === 'published'
      ? readPublishedJudges(readText(await files.get(officialGrader)))
      : JUDGES

  async function verdictOf({ question, answer, judge }: Attempt): Promise<Grade> {
    if (!judge) return gradeLexically(question, answer)
    const values = { question: question.text, gold: question.gold ?? '', answer }
    return judge.verdict(judges[ruleOf(question)], values)
  }

  return {
    answer: {
      template: ANSWER_TEMPLATE,
      values: { now: ({ time }) => momentInWords(time as string) },
    },
    judges,
    metrics: [
      { kind: 'macro', name: 'macroAccuracy', label: 'Task-averaged accuracy', score: 'accuracy' },
      { kind: 'mean', name: 'abstentionAccuracy', label: 'Accuracy where abstaining is right' },
      ...retrievalMetrics(options),
    ],
    scoreRetrieval: (question, memories, topK) => scoreRetrieval(question, memories, topK, options),
    async grade(attempt) {
      const grade = await verdictOf(attempt)
      if (!attempt.question.unanswerable) return grade
      return { ...grade, scores: { ...grade.scores, abstentionAccuracy: Number(grade.correct) } }
    },
  }
}

function ruleOf({ unanswerable, category }: Question): Rule {
  return unanswerable ? 'abstention' : RULES[category as QuestionType]
}

function gradeLexically(question: Question, answer: string): Grade {
  if (ruleOf(question) !== 'preference') return lexicalLabel(question, answer)
  // The gold is a rubric, which an answer need not cover in full.
  const { score, reason } = lexicalScore(question.gold ?? '', answer)
  return rightOrWrong(score > 0, reason)
}
