import { officialAnswers, officialGrader } from '../../datasets/catalogue/longmemeval.ts'
import { AUDITED_ACCURACY, type Audited, withAuditedScore } from '../../src/benchmark/golds.ts'
import type {
  AnswerPrompt,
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
import { OFFICIAL_JUDGE_DECODING, readOfficialAnswer, readPublishedJudges } from './published.ts'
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

const ANSWER: AnswerPrompt = {
  template: ANSWER_TEMPLATE,
  values: { now: ({ time }) => momentInWords(time as string) },
}

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<Audited>> {
  const { options, files } = context
  const judges =
    context.judge === 'published'
      ? readPublishedJudges(
          readText(await files.get(officialGrader)),
          options.profile && OFFICIAL_JUDGE_DECODING,
        )
      : JUDGES

  async function verdictOf({ question, answer, judge }: Attempt): Promise<Grade> {
    if (!judge) return gradeLexically(question, answer)
    const values = { question: question.text, gold: question.gold ?? '', answer }
    return judge.verdict(judges[ruleOf(question)], values)
  }

  return {
    answer: options.profile
      ? readOfficialAnswer(readText(await files.get(officialAnswers)))
      : ANSWER,
    judges,
    metrics: [
      { kind: 'macro', name: 'macroAccuracy', label: 'Task-averaged accuracy', score: 'accuracy' },
      { kind: 'mean', name: 'abstentionAccuracy', label: 'Accuracy where abstaining is right' },
      AUDITED_ACCURACY,
      ...retrievalMetrics(options),
    ],
    scoreRetrieval: (question, memories, topK) => scoreRetrieval(question, memories, topK, options),
    async grade(attempt) {
      const grade = withAuditedScore(await verdictOf(attempt), attempt.question)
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
