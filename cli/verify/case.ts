// What is wrong with one case: against the journal alone, and against its rebuilt record.
import { describeMismatch, type Mismatch, mismatchesOf } from '../../src/analysis/consistency.ts'
import type { Case } from '../../src/benchmark/cases.ts'
import type { Role } from '../../src/config/endpoints.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { CaseRecord, ModelUsage } from '../../src/contract/record.ts'
import { withoutReasoning } from '../../src/model/reading.ts'
import { withContext } from '../../src/results/calls.ts'
import { REDACTED } from '../../src/support/redact.ts'
import { renderContext } from '../../src/text/render.ts'
import { standing } from './journal.ts'
import type { Rebuild, Rebuilt, Stored } from './rebuild.ts'
import { answererOf } from './setup.ts'

const ROLES: Role[] = ['answer', 'judge']
const QUESTION = ['scenario', 'category', 'tags', 'question', 'gold', 'rubric', 'evidence'] as const
const MARKS = ['unanswerable', 'doubt', 'memoryCount', 'pieces', 'cause'] as const
const VERDICT = ['correct', 'reason', 'nuggets', 'details'] as const

export interface Difference {
  /** A case's id, or a file's name. */
  subject: string
  message: string
}

export interface Finding {
  message: string
  /**
   * The rules that it depends on, and what could not be rebuilt if those have changed since the run.
   * Left out where no rule could explain it.
   */
  unless?: { rules: 'answer' | 'judge' | 'other'; what: string }
}

/** Needs neither the data set nor any rule of scoring. */
export function checkAgainstJournal({ record, calls }: Stored, manifest: Manifest): Finding[] {
  const { answer, judgeReplies = [], usage } = record
  const repliesOf = (role: Role, some = calls) =>
    some.filter((call) => call.role === role).map(({ reply }) => reply)
  const answerer = answererOf(manifest)
  const isModels = answer !== null && (answerer === 'model' || answerer === 'agent')
  const answers = repliesOf('answer', standing(calls)).map(({ text }) => text)
  const verdicts = repliesOf('judge').map(({ text }) => text)
  const messages = [
    isModels &&
      !answers.some((reply) => says(reply, answer)) &&
      (answers.length === 0
        ? 'the journal has no reply for its answer'
        : describeMismatch(
            { path: 'answer', stored: answer, rebuilt: withoutReasoning(answers.at(-1) ?? '') },
            'the journal has',
          )),
    judgeReplies.some((reply) => !verdicts.includes(reply)) &&
      "it quotes a judge's reply that the journal does not have",
    ...ROLES.map((role) => {
      const served = usage[role]?.servedModel
      const names = repliesOf(role).map(({ model }) => model)
      const isNamed = (name: string): boolean =>
        names.includes(name) && manifest.servedModels[role].includes(name)
      return (
        served !== undefined &&
        !isNamed(served) &&
        `the journal and the manifest do not both name its ${role} model, ${served}`
      )
    }),
  ]
  return messages.flatMap((message) => (message ? { message } : []))
}

/** Releases differ in which marks of reasoning they know. */
function says(reply: string, answer: string): boolean {
  const plain = withoutReasoning(reply)
  return plain === answer || (plain !== reply.trim() && reply.includes(answer))
}

export interface Examined {
  findings: Finding[]
  used: Rebuilt['used']
}

export interface CaseCheck {
  manifest: Manifest
  rebuild: Rebuild
  /** The record as a run's end leaves it. */
  settle(rebuilt: CaseRecord, stored: CaseRecord): CaseRecord
}

/** Rebuilds the answer first, and then grades the recorded one, so that each fault is named once. */
export async function checkByRebuilding(
  { manifest, rebuild, settle }: CaseCheck,
  item: Case,
  stored: Stored,
): Promise<Examined> {
  const { record } = stored
  const keepsAnswer = answererOf(manifest) === undefined
  const first = await rebuild(item, stored, keepsAnswer)
  if (record.status === 'error') return { findings: checkError(record, first), used: [] }

  const isSameAnswer = keepsAnswer || first.record.answer === record.answer
  const graded = isSameAnswer ? first : await rebuild(item, stored, true)
  const rebuilt = settle(graded.record, record)
  const findings = [
    ...(isSameAnswer ? [] : [answerFinding(record, first)]),
    ...differing(record, rebuilt, QUESTION, 'the data set has'),
    ...(rebuilt.status === 'scored'
      ? [...checkScores(record, rebuilt), ...checkAccounts(record, rebuilt)]
      : [failureFinding(stored, graded)]),
  ]
  return { findings, used: graded.used }
}

/** An error is left out of the mean, so it could hide a wrong answer. */
function checkError({ error }: CaseRecord, { record, used }: Rebuilt): Finding[] {
  if (record.status === 'error' || used.length === 0 || error?.stage === 'pending') return []
  const message = 'it is recorded as an error, but the journal has all the replies to score it'
  return [{ message, unless: { rules: 'other', what: 'errors' } }]
}

function answerFinding({ answer }: CaseRecord, { record, unheard, used }: Rebuilt): Finding {
  const source = used.some(({ call }) => call.role === 'answer')
    ? 'the journal has'
    : 'rebuilding gives'
  const mismatch = { path: 'answer', stored: answer, rebuilt: record.answer }
  const failure =
    unheard.length > 0
      ? 'its question and memories do not give the answer prompt that the journal has'
      : `its answer cannot be rebuilt: ${record.error?.message}`
  return {
    message: record.answer === null ? failure : describeMismatch(mismatch, source),
    unless: { rules: 'answer', what: 'answers and their prompts' },
  }
}

function failureFinding({ record, memories, calls }: Stored, graded: Rebuilt): Finding {
  const [missed] = graded.unheard
  const answer = record.answer ?? ''
  const context = renderContext(memories ?? [])
  const wasShown = calls
    .filter(({ role }) => role === 'judge')
    .some((call) =>
      withContext(call.messages, context).some((sent) => sent.content.includes(answer)),
    )
  if (missed?.text.includes(answer) && !wasShown && !answer.includes(REDACTED))
    return { message: 'the journal has no verdict on the recorded answer' }
  return {
    message: missed
      ? 'its question, gold and answer do not give the judge prompt that the journal has'
      : `its verdict cannot be rebuilt: ${graded.record.error?.message}`,
    // Other releases word the gold or the memories in their own way.
    unless: { rules: 'other', what: 'verdicts, their prompts and scores' },
  }
}

function differing(
  record: CaseRecord,
  rebuilt: CaseRecord,
  fields: readonly (keyof CaseRecord)[],
  source = 'rebuilding gives',
): Finding[] {
  return fields.flatMap((field) =>
    mismatchesOf(record[field], rebuilt[field], field)
      .slice(0, 1)
      .map((mismatch) => ({
        message: describeMismatch(mismatch, source),
        unless: { rules: 'other' as const, what: `"${field}"` },
      })),
  )
}

function checkScores(record: CaseRecord, rebuilt: CaseRecord): Finding[] {
  const verdictOf = ({ correct, scores, votes }: CaseRecord): object => ({
    correct,
    scores: { accuracy: scores.accuracy, nuggets: scores.nuggets },
    votes: votes?.map((vote) => vote.correct),
  })
  const verdict = mismatchesOf(verdictOf(record), verdictOf(rebuilt))
  const scores = mismatchesOf(record.scores, rebuilt.scores, 'scores').filter(
    ({ path }) => !verdict.some((other) => other.path === path),
  )
  const findingOf = (mismatch: Mismatch, unless: Finding['unless']): Finding => ({
    message: describeMismatch(mismatch, 'rebuilding gives'),
    unless,
  })
  return [
    ...verdict.map((mismatch) => findingOf(mismatch, { rules: 'judge', what: 'verdicts' })),
    ...scores.map((mismatch) => findingOf(mismatch, { rules: 'other', what: mismatch.path })),
    // The rest follows from the verdict, and would only say it again.
    ...(verdict.length > 0 ? [] : differing(record, rebuilt, [...VERDICT, ...MARKS])),
  ]
}

/** A record may have more than the replies that it rests on show, since failed calls count too. */
function checkAccounts(record: CaseRecord, rebuilt: CaseRecord): Finding[] {
  const amountsOf = (usage?: ModelUsage): number[] => [
    usage?.inputTokens ?? 0,
    usage?.outputTokens ?? 0,
    (usage?.costUsd ?? 0) + (usage?.savedUsd ?? 0),
  ]
  const understated = ROLES.filter((role) => {
    const stated = amountsOf(record.usage[role])
    return amountsOf(rebuilt.usage[role]).some((least, at) => (stated[at] ?? 0) < least * 0.999)
  })
  const hidden = rebuilt.flags?.filter((flag) => !record.flags?.includes(flag)) ?? []
  return [
    ...understated.map((role) => `its ${role} tokens or cost are less than the journal's`),
    ...hidden.map((flag) => `it lacks the flag ${flag}, which the journal gives it`),
  ].map((message) => ({ message, unless: { rules: 'other', what: 'usage and flags' } }))
}
