import { z } from 'zod'
import { officialAnswers, officialJudges } from '../../datasets/catalogue/halumem.ts'
import { omniPrompts } from '../../datasets/catalogue/omnimemeval.ts'
import type { FileSource, JudgePrompt } from '../../src/contract/benchmark.ts'
import { booleanField } from '../../src/data/fields.ts'
import { judgeNumber, readJsonReply, reasonField, wordField } from '../../src/scoring/verdicts.ts'
import { readText } from '../../src/support/text-file.ts'
import { readPythonStrings, readPythonTemplate } from '../shared/published.ts'
import { builtinPrompts, type Prompts, readOutcome } from './prompts.ts'

// Upstream's 0, 1 and 2 are our 0, 0.5 and 1.
const scoreField = judgeNumber.pipe(z.literal([0, 1, 2])).transform((score) => score / 2)

const questionReply = z
  .object({
    reasoning: reasonField,
    evaluation_result: wordField(['CORRECT', 'HALLUCINATION', 'OMISSION']),
  })
  .transform((reply) => ({ outcome: reply.evaluation_result, reason: reply.reasoning }))

const updateReply = z
  .object({
    reason: reasonField,
    evaluation_result: wordField(['CORRECT', 'HALLUCINATION', 'OMISSION', 'OTHER']),
  })
  .transform((reply) => ({ outcome: reply.evaluation_result, reason: reply.reason }))

const recallReply = z
  .object({ reasoning: reasonField, score: scoreField })
  .transform((reply) => ({ score: reply.score, reason: reply.reasoning }))

const supportReply = z
  .object({
    reason: reasonField,
    accuracy_score: scoreField,
    is_included_in_golden_memories: booleanField,
  })
  .transform((reply) => ({
    score: reply.accuracy_score,
    isTarget: reply.is_included_in_golden_memories,
    reason: reply.reason,
  }))

async function official(files: FileSource): Promise<Prompts> {
  const judges = readText(await files.get(officialJudges))
  const answers = readText(await files.get(officialAnswers))
  const judge = <Verdict>(name: string, schema: z.ZodType<Verdict>): JudgePrompt<Verdict> => ({
    template: readPythonTemplate(judges, `EVALUATION_PROMPT_FOR_${name} = """`),
    read: (reply) => readJsonReply(reply, schema),
  })
  return {
    // Upstream has an answer prompt per vendor. Every adapter gets the same one here.
    answer: { template: readPythonTemplate(answers, 'PROMPT_MEMZERO = """') },
    question: judge('QUESTION', questionReply),
    update: judge('UPDATE_MEMORY', updateReply),
    recall: judge('MEMORY_INTEGRITY', recallReply),
    support: judge('MEMORY_ACCURACY', supportReply),
  }
}

async function omnimemeval(files: FileSource): Promise<Prompts> {
  const prompts = readText(await files.get(omniPrompts))
  const judge = readPythonTemplate(prompts, '\nHM_JUDGE_PROMPT = """')
  return {
    // This profile has no updating or extraction cases.
    ...builtinPrompts.omnimemeval,
    answer: { template: readPythonTemplate(prompts, '\nHM_ANSWER_PROMPT = """') },
    question: {
      system: readPythonStrings(prompts, '\nJUDGE_SYSTEM_PROMPT = ('),
      template: judge.replace('{golden_answer}', '{reference_answer}'),
      read: readOutcome,
    },
  }
}

export const publishedPrompts = { official, omnimemeval }
