import { z } from 'zod'
import { mem0Judge } from '../../datasets/catalogue/locomo.ts'
import { goldsOf, gradeByAnyGold } from '../../src/benchmark/golds.ts'
import type {
  Attempt,
  Grade,
  Judge,
  Protocol,
  ProtocolContext,
} from '../../src/contract/benchmark.ts'
import { lexicalLabel } from '../../src/scoring/lexical.ts'
import { fill, readPythonTemplate } from '../../src/scoring/templates.ts'
import { askLabel, readJsonReply, rightOrWrong } from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import { officialF1 } from './f1.ts'
import type { QuestionData } from './load.ts'
import { ABSTENTION_JUDGE, ANSWER, JUDGE } from './prompts.ts'

const publishedReply = z.object({ label: z.enum(['CORRECT', 'WRONG']) })

export async function protocol({ judge, files }: ProtocolContext): Promise<Protocol<QuestionData>> {
  const published =
    judge === 'published'
      ? readPythonTemplate(readText(await files.get(mem0Judge)), 'ACCURACY_PROMPT = """')
      : undefined

  async function verdict({ question, answer, judge }: Attempt): Promise<Grade> {
    if (!judge) return lexicalLabel(question, answer)
    const values = {
      question: question.text,
      gold_answer: question.gold ?? '',
      generated_answer: answer,
    }
    // The published judge skips adversarial questions, so they always get ours.
    if (question.unanswerable) return askLabel(judge, fill(ABSTENTION_JUDGE, values))
    return published
      ? askPublished(judge, fill(published, values))
      : askLabel(judge, fill(JUDGE, values))
  }

  return {
    templates: { answer: [ANSWER], judge: [published ?? JUDGE, ABSTENTION_JUDGE] },
    metrics: [{ name: 'auditedAccuracy', label: 'Accuracy without doubtful golds', kind: 'mean' }],
    answerPrompt: (question, context) => [
      { role: 'user', content: fill(ANSWER, { context, question: question.text }) },
    ],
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

async function askPublished(judge: Judge, prompt: string): Promise<Grade> {
  const { label } = await judge.ask({
    messages: [{ role: 'user', content: prompt }],
    json: true,
    read: (reply) => readJsonReply(reply, publishedReply),
  })
  return rightOrWrong(label === 'CORRECT', `The published judge's label is ${label}.`)
}
