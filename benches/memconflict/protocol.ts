import type { Attempt, Protocol, ProtocolContext } from '../../src/contract/benchmark.ts'
import type { Options } from './benchmark.ts'
import { builtinPrompts } from './prompts.ts'
import { publishedPrompts } from './published.ts'
import type { Conflict } from './schema.ts'
import { answerScoresOf, JUDGED_HITS, metricsOf, scoresOf, type Verdict } from './scores.ts'
import { lexicalVerdict } from './verdict.ts'

const NO_ANSWER: Verdict = { score: 0, diagnostic: 0, rank: 0, reason: 'The answer is empty.' }

export async function protocol(context: ProtocolContext<Options>): Promise<Protocol<Conflict>> {
  const { rubric } = context.options
  const promptsOf = (origin: string) =>
    origin === 'published' ? publishedPrompts(rubric, context.files) : builtinPrompts(rubric)
  const answering = await promptsOf(context.options.answerPrompt)
  const prompts = await promptsOf(context.judge)

  async function verdictOn(attempt: Attempt<Conflict>): Promise<Verdict> {
    const { question, answer, judge } = attempt
    const hits = attempt.memories.slice(0, JUDGED_HITS)
    if (answer.trim() === '') return NO_ANSWER
    if (!judge) return lexicalVerdict(question, answer, hits, rubric)
    const verdict = await judge.verdict(prompts.judges[question.data], {
      question: question.text,
      gold_answer: question.gold ?? '',
      model_answer: answer,
      retrieved_text: prompts.listHits(hits),
    })
    const namesAHit = verdict.rank >= 1 && verdict.rank <= hits.length
    return { ...verdict, rank: namesAHit ? verdict.rank : 0 }
  }

  return {
    answer: answering.answer,
    judges: prompts.judges,
    metrics: metricsOf(rubric),
    headline: 'macroAccuracy',
    async grade(attempt) {
      const verdict = await verdictOn(attempt)
      return {
        correct: verdict.score === 1,
        scores: (attempt.memoriesUnknown ? answerScoresOf : scoresOf)(
          attempt.question.data,
          verdict,
        ),
        reason: verdict.reason,
        details: { rank: verdict.rank },
      }
    },
  }
}
