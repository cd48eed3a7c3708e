import { z } from 'zod'
import type { JudgePrompt, Prompt } from '../../src/contract/benchmark.ts'
import { booleanField } from '../../src/data/fields.ts'
import {
  judgeNumber,
  LABEL_REPLY_FORMAT,
  readJsonReply,
  readLabel,
  reasonField,
  SCORE_REPLY_FORMAT,
  type ScoreVerdict,
  scorePrompt,
  wordField,
} from '../../src/scoring/verdicts.ts'
import type { Outcome, OutcomeVerdict, SupportVerdict } from './scores.ts'

/** Prompts of either origin take the same placeholders. */
export interface Prompts {
  /** `context`, `question` */
  answer: Prompt
  /** `question`, `reference_answer`, `key_memory_points`, `response` */
  question: JudgePrompt<OutcomeVerdict>
  /** `memories`, `updated_memory`, `original_memory` */
  update: JudgePrompt<OutcomeVerdict>
  /** `memories`, `expected_memory_point` */
  recall: JudgePrompt<ScoreVerdict>
  /** `dialogue`, `golden_memories`, `candidate_memory` */
  support: JudgePrompt<SupportVerdict>
}

const answerTemplate = (
  abstention: string,
): string => `Below are dated notes from past conversations with a user.

{context}

Answer the question from these notes alone.
- Where notes disagree, go by the newest, unless the question is about an earlier time.
- Turn words such as "last week" into dates, counting from the note's own date.
- Keep the user apart from the people whom the user talks about.
${abstention}- Answer in one short sentence.

Question: {question}`

const QUESTION = `Grade an answer about a user. Go by the reference and the evidence, and by nothing that you know yourself.

Question: {question}

Reference: {reference_answer}

Evidence:
{key_memory_points}

Answer: {response}

The label is CORRECT when the answer means what the reference means, with every part of it and with equal numbers. Extra detail that conflicts with nothing does no harm. When the reference says that the fact is unknown, an answer that says so too is CORRECT.
Otherwise the label is WRONG, and the failure is one of these:
- HALLUCINATION: the answer conflicts with the reference or the evidence, or states a fact where the reference says that it is unknown. Choose this also for an answer that is both false and incomplete.
- OMISSION: the answer leaves out part of the reference, or says that it cannot tell although there is evidence.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "label": "CORRECT" | "WRONG", "failure": "HALLUCINATION" | "OMISSION" | null}`

const LENIENT_QUESTION = `Grade an answer about a user against the reference.

Question: {question}

Reference: {reference_answer}

Answer: {response}

The label is CORRECT when the answer has the gist of the reference and agrees with its names, dates, numbers and places. For something that changed, it must give the latest state, unless the question is about an earlier one.
The label is WRONG when it does not, when it makes facts up, or when it says that it cannot tell although the reference gives an answer.

${LABEL_REPLY_FORMAT}`

const UPDATE = `A fact about a user has changed. Check whether a memory system has kept up.

New fact: {updated_memory}

Earlier versions:
{original_memory}

What the system now holds:
{memories}

The label is CORRECT when the system holds the whole new fact, with exact dates, numbers and names, and the earlier versions are gone or marked as outdated.
Otherwise the label is WRONG, and the failure is one of these:
- HALLUCINATION: there is a new memory on the subject, and it is false.
- OMISSION: there is no new memory on the subject, or it lacks key parts of the fact.
- OTHER: the update failed in another way.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "label": "CORRECT" | "WRONG", "failure": "HALLUCINATION" | "OMISSION" | "OTHER" | null}`

const RECALL = `A memory system made these memories of a conversation:
{memories}

How much of the following statement do they hold?

Statement: {expected_memory_point}

Give 1 if they say or imply all of it. Give 0.5 if they hold only part of it, have a key detail off, or hedge what it states firmly. Give 0 if it is absent, or they have it wrong.
Compare meaning, not wording. Memories on other subjects cost nothing. Where memories conflict, take the one that fits best.

${SCORE_REPLY_FORMAT}`

const SUPPORT = `Check one memory that a system made of this conversation.

Conversation:
{dialogue}

Reference facts:
{golden_memories}

Memory: {candidate_memory}

Break the memory into single claims. Look for each in the conversation and the reference facts, and nowhere else, minding negation, amounts, times and who is meant.
- score: 1 if every claim is borne out, 0.5 if only some are, 0 if none is.
- included: true if every claim is about an attribute (such as age, home town or a favourite drink) that some reference fact is also about, whether or not the values agree; otherwise false.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "score": 0 | 0.5 | 1, "included": true | false}`

const supportReply = z
  .object({
    reason: reasonField,
    score: judgeNumber.pipe(z.literal([0, 0.5, 1])),
    included: booleanField,
  })
  .transform(({ included, ...verdict }) => ({ ...verdict, isTarget: included }))

/** For a judge that tells only right from wrong. */
export function readOutcome(reply: string): OutcomeVerdict {
  const { correct, reason = '' } = readLabel(reply)
  return { outcome: correct ? 'CORRECT' : 'OTHER', reason }
}

function failureReader(failures: Outcome[]): (reply: string) => OutcomeVerdict {
  const failureReply = z.object({ failure: wordField(failures) })
  return (reply) => {
    const verdict = readOutcome(reply)
    if (verdict.outcome === 'CORRECT') return verdict
    return { ...verdict, outcome: readJsonReply(reply, failureReply).failure }
  }
}

function jsonPrompt<Verdict>(template: string, read: (reply: string) => Verdict) {
  return { template, json: true, read }
}

const official: Prompts = {
  // Upstream's prompt does not suggest abstaining, which the boundary questions test.
  answer: { template: answerTemplate('') },
  question: jsonPrompt(QUESTION, failureReader(['HALLUCINATION', 'OMISSION'])),
  update: jsonPrompt(UPDATE, failureReader(['HALLUCINATION', 'OMISSION', 'OTHER'])),
  recall: scorePrompt(RECALL),
  support: jsonPrompt(SUPPORT, (reply) => readJsonReply(reply, supportReply)),
}

const omnimemeval: Prompts = {
  ...official,
  answer: { template: answerTemplate('- If the notes do not tell, say so.\n') },
  question: jsonPrompt(LENIENT_QUESTION, readOutcome),
}

export const builtinPrompts = { official, omnimemeval }
