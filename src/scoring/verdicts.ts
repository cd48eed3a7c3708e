import { z } from 'zod'
import type { Grade, JudgePrompt } from '../contract/benchmark.ts'
import type { Nugget } from '../contract/record.ts'

/** Ends the prompt of a right-or-wrong judge. */
export const LABEL_REPLY_FORMAT =
  'Reply with one JSON object and nothing else: {"reason": "<one sentence>", "label": "CORRECT" | "WRONG"}'

/** Ends the prompt of a judge that grades one nugget. */
export const SCORE_REPLY_FORMAT =
  'Reply with one JSON object and nothing else: {"reason": "<one sentence>", "score": 0 | 0.5 | 1}'

/** A number, also when it is written as a string. */
export const judgeNumber = z.union([
  z.number(),
  z.string().trim().min(1).transform(Number).pipe(z.number()),
])

export const reasonField = z.string().catch('')

/** One of some upper-case words, in any letter case. */
export function wordField<const Word extends string>(words: Word[]): z.ZodType<Word> {
  return z.string().trim().toUpperCase().pipe(z.enum(words)) as z.ZodType<Word>
}

export interface ScoreVerdict {
  score: number
  reason: string
}

const labelReply = z.object({ reason: reasonField, label: wordField(['CORRECT', 'WRONG']) })
const scoreReply = z.object({
  reason: reasonField,
  score: judgeNumber.pipe(z.literal([0, 0.5, 1])),
})

function jsonSchemaOf(field: string, values: object): Record<string, unknown> {
  return {
    type: 'object',
    properties: { reason: { type: 'string' }, [field]: values },
    required: ['reason', field],
    additionalProperties: false,
  }
}

const LABEL_JSON_SCHEMA = jsonSchemaOf('label', { type: 'string', enum: ['CORRECT', 'WRONG'] })
const SCORE_JSON_SCHEMA = jsonSchemaOf('score', { type: 'number', enum: [0, 0.5, 1] })

/**
 * Reads the one JSON object of a reply, bare, fenced or amid prose. Two objects are unreadable:
 * picking one of them would be a guess.
 */
export function readJsonReply<Schema extends z.ZodType>(
  reply: string,
  schema: Schema,
): z.output<Schema> {
  let json: unknown
  try {
    json = JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1))
  } catch {
    throw new Error('it is not one JSON object')
  }
  // Held to a JSON schema, a small model copies the format, and with it the first label.
  if (Object(json).reason === '<one sentence>') throw new Error('it only repeats the format')
  const result = schema.safeParse(json)
  if (result.success) return result.data
  throw new Error(`"${result.error.issues[0]?.path.join('.')}" is missing or not a valid value`)
}

export function rightOrWrong(correct: boolean, reason: string): Grade {
  return { correct, scores: { accuracy: Number(correct) }, reason }
}

/** Reads a reply in `LABEL_REPLY_FORMAT`. */
export function readLabel(reply: string): Grade {
  const { label, reason } = readJsonReply(reply, labelReply)
  return rightOrWrong(label === 'CORRECT', reason)
}

/** For a template that ends in `LABEL_REPLY_FORMAT`. */
export function labelPrompt(template: string): JudgePrompt<Grade> {
  return { template, json: LABEL_JSON_SCHEMA, read: readLabel }
}

/** For a template that ends in `SCORE_REPLY_FORMAT`. */
export function scorePrompt(template: string): JudgePrompt<ScoreVerdict> {
  return { template, json: SCORE_JSON_SCHEMA, read: (reply) => readJsonReply(reply, scoreReply) }
}

/** A rubric question scores the mean of its nuggets, and counts as right at 0.5 or more. */
export function gradeOfNuggets(nuggets: Nugget[]): Grade {
  const mean = nuggets.reduce((sum, nugget) => sum + nugget.score, 0) / nuggets.length
  const correct = mean >= 0.5
  return { correct, scores: { accuracy: Number(correct), nuggets: mean }, nuggets }
}
