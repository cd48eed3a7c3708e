import { z } from 'zod'
import type { JudgePrompt, Prompt } from '../../src/contract/benchmark.ts'
import {
  judgeNumber,
  LABEL_REPLY_FORMAT,
  labelPrompt,
  readJsonReply,
  readLabel,
  SCORE_REPLY_FORMAT,
  type ScoreVerdict,
  scorePrompt,
} from '../../src/scoring/verdicts.ts'

/** Prompts of either origin take the same placeholders. */
export interface Prompts {
  /** `context`, `question` */
  answer: Prompt
  /** `question`, `rubric_item`, `response` */
  nugget: JudgePrompt<ScoreVerdict>
  ordering: Ordering
}

export type Ordering =
  /** `event`, `line` */
  | (JudgePrompt<boolean> & { by: 'lines' })
  /** `question`, `reference_ordering`, `response` */
  | (JudgePrompt<number[]> & { by: 'positions' })

// Like upstream's, it hints at none of the abilities that the rubrics test.
const ANSWER = `You are the assistant in a long conversation. These notes are all that you remember of it.

{context}

Reply to the user's next message, briefly and from the notes alone.

User: {question}`

const NUGGET = `Check an assistant's reply against a single criterion, which either asks for something or rules something out.

Question: {question}

Criterion: {rubric_item}

Reply: {response}

Give 1 when the criterion is met. Give 0.5 when it is met in part: a small inaccuracy, or only some pieces of a criterion that has several. Give 0 when the content is missing or wrong, or when the reply does what is ruled out.
A reply that dodges the question or talks about something else gets 0, also when the criterion only rules something out.
Compare meaning. Wording, letter case and punctuation are free, and so is the notation of an equal number, amount, date or duration. Tone, length and hedging change nothing. Layout matters only if the criterion is about layout.

${SCORE_REPLY_FORMAT}`

const SAME_EVENT = `Here are an event and one line from somebody's account of a series of events.

Event: {event}

Line: {line}

The label is CORRECT if the line tells of that event or fact, in whatever words, and WRONG if it tells of another one or of none.

${LABEL_REPLY_FORMAT}`

const POSITIONS = `A reply was meant to put some events in order. Find out where it put each of them.

Question: {question}

Events:
{reference_ordering}

Reply: {response}

An event's position is its place among the events that the reply tells of, counting from 1. Other wording is fine. An event that the reply leaves out has the position -1.

Reply with one JSON object and nothing else, with one entry for each event above and in the same order: {"positions": [{"event": "<a few words>", "position": <number>}]}`

const positionsReply = z.object({ positions: z.array(z.object({ position: judgeNumber })) })

export function readPositions(reply: string): number[] {
  return readJsonReply(reply, positionsReply).positions.map(({ position }) => position)
}

const official: Prompts = {
  answer: { template: ANSWER },
  nugget: scorePrompt(NUGGET),
  ordering: {
    by: 'lines',
    ...labelPrompt(SAME_EVENT),
    read: (reply) => readLabel(reply).correct,
  },
}

const omnimemeval: Prompts = {
  ...official,
  ordering: {
    by: 'positions',
    template: POSITIONS,
    json: true,
    read: readPositions,
  },
}

export const builtinPrompts = { official, omnimemeval }
