import { z } from 'zod'
import type { Judge, JudgeRequest, Message } from '../../src/contract/benchmark.ts'
import { fill } from '../../src/scoring/templates.ts'
import { askScore } from '../../src/scoring/verdicts.ts'

type Values = Record<string, string>

/** A prompt, whose `{name}` placeholders are filled for each call. */
export interface Prompt {
  system?: string
  template: string
}

export interface JudgePrompt<Verdict> extends Prompt {
  ask(judge: Judge, values: Values): Promise<Verdict>
}

export interface ScoreVerdict {
  score: number
  reason: string
}

/** The option that chooses the answer prompt, apart from the judge. */
export const answerPromptOption = z.enum(['builtin', 'published']).default('builtin')

export const reasonField = z.string().catch('')

/** One of some upper-case words, in any letter case. */
export function wordField<const Word extends string>(words: Word[]): z.ZodType<Word> {
  return z.string().trim().toUpperCase().pipe(z.enum(words)) as z.ZodType<Word>
}

export function messagesOf(prompt: Prompt, values: Values): Message[] {
  const user: Message = { role: 'user', content: fill(prompt.template, values) }
  return prompt.system === undefined ? [user] : [{ role: 'system', content: prompt.system }, user]
}

export function judgePrompt<Verdict>({
  json,
  read,
  ...prompt
}: Prompt & Pick<JudgeRequest<Verdict>, 'json' | 'read'>): JudgePrompt<Verdict> {
  return {
    ...prompt,
    ask: (judge, values) => judge.ask({ messages: messagesOf(prompt, values), json, read }),
  }
}

/** A prompt of ours that asks for 0, 0.5 or 1. */
export function scorePrompt(template: string): JudgePrompt<ScoreVerdict> {
  return { template, ask: (judge, values) => askScore(judge, fill(template, values)) }
}

/** The texts that go into a run's fingerprint. */
export function templatesOf(...prompts: Prompt[]): string[] {
  return prompts.flatMap(({ system, template }) => (system ? [system, template] : [template]))
}

/** The nearest of 0, 0.5 and 1, as upstream scorers round a judge's number. */
export function nearestHalf(score: number): number {
  return Math.round(score * 2) / 2
}
