import { z } from 'zod'
import { mem0Judge } from '../../datasets/catalogue/locomo.ts'
import { goldsOf, gradeByAnyGold } from '../../src/benchmark/golds.ts'
import type {
  Attempt,
  FileSource,
  Grade,
  JudgePrompt,
  Protocol,
  ProtocolContext,
} from '../../src/contract/benchmark.ts'
import { lexicalLabel } from '../../src/scoring/lexical.ts'
import { labelPrompt, readJsonReply, rightOrWrong } from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import { readPythonTemplate } from '../shared/published.ts'
import { officialF1 } from './f1.ts'
import type { QuestionData } from './load.ts'
import { ABSTENTION_JUDGE, ANSWER, JUDGE } from './prompts.ts'

const publishedReply = z.object({ label: z.enum(['CORRECT', 'WRONG']) })

export async function protocol({ judge, files }: ProtocolContext): Promise<Protocol<QuestionData>> {
  const judges = {
    gold: judge === 'published' ? await publishedJudge(files) : labelPrompt(JUDGE),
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
    answer: { template: ANSWER },
    judges,
    metrics: [{ name: 'auditedAccuracy', label: 'Accuracy without doubtful golds', kind: 'mean' }],
    scoreAnswer: (question, answer) => ({ f1: officialF1(question, answer) }),
    judgeCalls: (question) => goldsOf(question).length || 1,
    async grade(attempt) {
      const grade = await gradeByAnyGold(attempt, verdict)
      const { data, doubt } = attempt.question
      if (!data.audited || doubt) return grade
      return { ...grade, scores: { ...grade.scores, auditedAccuracy: Number(grade.correct) } }
    },
  }
}

async function publishedJudge(files: FileSource): Promise<JudgePrompt<Grade>> {
  return {
    template: readPythonTemplate(readText(await files.get(mem0Judge)), 'ACCURACY_PROMPT = """'),
    json: true,
    read(reply) {
      const { label } = readJsonReply(reply, publishedReply)
      return rightOrWrong(label === 'CORRECT', `The published judge's label is ${label}.`)
    },
  }
}
