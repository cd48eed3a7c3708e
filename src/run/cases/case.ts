import { inspect } from 'node:util'
import { causeOf } from '../../analysis/diagnosis/cause.ts'
import { reaches } from '../../analysis/stats/metric.ts'
import { answerRequest } from '../../benchmark/prompts.ts'
import type { Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord, Scores, Stage } from '../../contract/record.ts'
import { isCallError, isUserError, messageOf } from '../../support/errors.ts'
import { redact } from '../../support/redact.ts'
import { renderContext } from '../../text/render.ts'
import type { RunContext } from '../context.ts'
import { type Ask, createAsk } from './case-model.ts'
import { extractAnswer } from './extractive.ts'
import { grade } from './grade.ts'
import { answerScores, PENDING, retrievalScores } from './record.ts'

// A reference point gives every case the same long list.
const contexts = new WeakMap<Memory[], string>()

/** Takes a searched case through the remaining stages, and records how it ended. */
export async function finishCase(
  context: RunContext,
  question: Question,
  searched: CaseRecord,
  hits: Memory[] | null,
): Promise<CaseRecord> {
  const { setup, settings, stop } = context
  const record = withoutVerdict(searched)
  const memories = hits ?? []
  const rendered = contexts.get(memories) ?? renderContext(memories)
  contexts.set(memories, rendered)
  const ask = createAsk(context, record, rendered)
  let stage: Stage = 'search'
  try {
    stop.check()
    const scores = hits ? retrievalScores(setup, question, hits, rendered) : {}
    checkScores(scores)
    if (reaches(settings.until, 'answer') && (question.task ?? 'answer') === 'answer') {
      stage = 'answer'
      record.answer ??= await answer(context, question, memories, rendered, ask)
      Object.assign(scores, answerScores(setup, question, record.answer))
      checkScores(scores)
    }
    if (!reaches(settings.until, 'judge'))
      return save(context, { ...record, status: 'scored', error: undefined, scores })

    stage = 'judge'
    const attempt = { question, answer: record.answer ?? '', memories, memoriesUnknown: !hits }
    const verdict = await grade(setup, attempt, ask)
    checkScores(verdict.scores)
    const graded: CaseRecord = Object.assign({ ...record, ...verdict }, {
      status: 'scored',
      error: undefined,
      scores: Object.assign(scores, verdict.scores),
    } as const)
    graded.cause = causeOf(graded)
    return save(context, graded)
  } catch (error) {
    return failCase(context, record, stage, error)
  }
}

/** JSON has no NaN or Infinity: stored, such a score would become `null`, and count as 0. */
function checkScores(scores: Scores): void {
  for (const name in scores) {
    const score = scores[name]
    if (score === undefined || Number.isFinite(score)) continue
    throw new Error(
      `The benchmark's score "${name}" is ${inspect(score)}, which is not a finite number. Leave out a score that does not apply.`,
    )
  }
}

function answer(
  { setup, settings }: RunContext,
  question: Question,
  memories: Memory[],
  rendered: string,
  ask: Ask,
): Promise<string> | string {
  const { protocol, answerEndpoint } = setup
  if (!answerEndpoint) {
    // Only a reference point gives more than top-k, and it does not rank them.
    const isRanked = memories.length <= (question.topK ?? settings.topK)
    return (
      protocol.answerWithoutModel?.(question, memories) ??
      extractAnswer(question.text, memories, isRanked)
    )
  }
  return ask('answer', { ...answerRequest(protocol, question, rendered), read: (reply) => reply })
}

/** What an earlier attempt booked for an unfinished stage is booked again as its replies are recalled. */
function withoutVerdict(record: CaseRecord): CaseRecord {
  const isAnswered = record.answer !== null
  const { searchMs, answerMs } = record.timings
  return {
    ...record,
    judgeReplies: undefined,
    timings: isAnswered ? { searchMs, answerMs } : { searchMs },
    usage: isAnswered ? { answer: record.usage.answer } : {},
  }
}

/** Records an error, or leaves the case pending if a stop merely kept it from going on. */
export function failCase(
  context: RunContext,
  record: CaseRecord,
  stage: Stage,
  error: unknown,
): CaseRecord {
  const { stop } = context
  const message = redact(messageOf(error))
  const isCutShort = stop.wasCauseOf(error)
  if (isUserError(error) || (isCallError(error) && error.kind === 'fatal')) stop.request(message)
  return save(context, {
    ...record,
    status: 'error',
    error: isCutShort ? PENDING : { stage, message },
  })
}

export function save({ journal }: RunContext, record: CaseRecord): CaseRecord {
  try {
    journal.records.put(record)
    return record
  } catch {
    // The journal has stopped the run, and says why.
    return { ...record, status: 'error', error: PENDING }
  }
}
