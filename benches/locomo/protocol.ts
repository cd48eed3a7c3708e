import {
  AUDITED_ACCURACY,
  goldsOf,
  gradeByAnyGold,
  withAuditedScore,
} from '../../src/benchmark/golds.ts'
import type {
  Attempt,
  Grade,
  JudgePrompt,
  Protocol,
  ProtocolContext,
} from '../../src/contract/benchmark.ts'
import { lexicalLabel } from '../../src/scoring/lexical.ts'
import { labelPrompt } from '../../src/scoring/verdicts.ts'
import { officialF1 } from './f1.ts'
import type { QuestionData } from './load.ts'
import { officialProtocol } from './official.ts'
import type { Options } from './profiles.ts'
import { ABSTENTION_JUDGE, ANSWER, JUDGE } from './prompts.ts'
import { HARNESSES, NO_LIMIT, readMem0Judge } from './published.ts'

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<QuestionData>> {
  const { options, files } = context
  if (options.profile === 'official') return officialProtocol(files)
  const harness = options.profile && HARNESSES[options.profile]

  async function publishedJudge(): Promise<JudgePrompt<Grade>> {
    if (!harness) return readMem0Judge(files)
    const prompt = await harness.judge(files)
    return { ...prompt, params: { ...NO_LIMIT, ...prompt.params } }
  }

  const judges = {
    gold: context.judge === 'published' ? await publishedJudge() : labelPrompt(JUDGE),
    // The published judge skips adversarial questions, so they always get ours.
    abstention: labelPrompt(ABSTENTION_JUDGE),
  }

  async function verdict({ question, answer, judge }: Attempt): Promise<Grade> {
    if (!judge) return lexicalLabel(question, answer)
    return judge.verdict(question.unanswerable ? judges.abstention : judges.gold, {
      question: question.text,
      gold_answer: question.gold ?? '',
      generated_answer: answer,
    })
  }

  return {
    answer: (await harness?.answer(files)) ?? { template: ANSWER },
    judges,
    metrics: [AUDITED_ACCURACY],
    scoreAnswer: (question, answer) => ({ f1: officialF1(question, answer) }),
    judgeCalls: (question) => goldsOf(question).length || 1,
    grade: async (attempt) =>
      withAuditedScore(await gradeByAnyGold(attempt, verdict), attempt.question),
  }
}
