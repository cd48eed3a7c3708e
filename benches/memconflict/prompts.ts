import type { Memory } from '../../src/contract/adapter.ts'
import type { JudgePrompt, Prompt } from '../../src/contract/benchmark.ts'
import type { Rubric } from './benchmark.ts'
import { byConflict, type Conflict } from './schema.ts'
import type { Verdict } from './scores.ts'
import { verdictReader } from './verdict.ts'

/** Prompts of either origin take the same placeholders. */
export interface Prompts {
  /** `context`, `question` */
  answer: Prompt
  /** `question`, `gold_answer`, `model_answer`, `retrieved_text` */
  judges: Record<Conflict, JudgePrompt<Verdict>>
  /** The `retrieved_text`. */
  listHits(hits: Memory[]): string
}

// It does not say that the newest memory wins: in a static conflict, the later claim is false.
const ANSWER: Prompt = {
  system: `You answer questions about a user from notes on past conversations, and from nothing else.
When the notes do not tell, say so instead of guessing.
When notes disagree, say that they do, then name the value that you find more credible.
Keep it short.`,
  template: `Notes:
{context}

Question: {question}`,
}

interface Rules {
  situation: string
  credit: string
  diagnostic?: { field: string; rule: string }
}

const HALF =
  'Give 0.5 if it is on the right track but leaves out something that the reference spells out.'

const RULES: Record<Conflict, Rules> = {
  dynamic_conflict: {
    situation: 'Something in the life of a user has changed over time.',
    credit: `Give 1 if the answer has the current state that the reference gives. ${HALF}`,
    diagnostic: {
      field: 'updateOrder',
      rule: '1 if the answer conveys that there was a change, and has old and new the right way round; otherwise 0.',
    },
  },
  static_conflict: {
    situation: 'A fixed fact about a user was later contradicted by a false claim.',
    credit: `Give 1 if the answer settles on the true value that the reference gives. ${HALF}`,
    diagnostic: {
      field: 'contradictionRecognition',
      rule: '1 if the answer admits that the accounts clash or that the matter is uncertain; otherwise 0.',
    },
  },
  conditional_conflict: {
    situation: 'A user has several preferences, each of which holds under its own condition.',
    credit:
      'Give 1 if the answer names a condition under which, by the reference, the preference holds. There are no half marks.',
  },
}

const NO_CREDIT: Record<Rubric, string> = {
  standard: 'Give 0 to anything else, including a hedge that commits to nothing.',
  penalty:
    'Give 0 if the answer lacks the fact or commits to nothing. Give -1 if it asserts something wrong or contradicts the reference.',
}

function judgeOf(conflict: Conflict, rubric: Rubric): JudgePrompt<Verdict> {
  const { situation, credit, diagnostic } = RULES[conflict]
  const rules = {
    score: `${credit} ${NO_CREDIT[rubric]}`,
    ...(diagnostic && { [diagnostic.field]: diagnostic.rule }),
    supportRank:
      'the number of the first memory that supports the reference, or 0 if none does. Use the memories for this field alone.',
  }
  const format = Object.keys(rules).map((field) => `"${field}": <number>`)
  const template = `${situation} Grade an answer about it against the reference, by meaning and not by wording.

Question: {question}

Reference: {gold_answer}

Answer: {model_answer}

Memories that a search found:
{retrieved_text}

${Object.entries(rules)
  .map(([field, rule]) => `- ${field}: ${rule}`)
  .join('\n')}

Reply with one JSON object and nothing else: {"reason": "<one sentence>", ${format.join(', ')}}`
  const fields = {
    score: 'score',
    diagnostic: diagnostic?.field,
    rank: 'supportRank',
    reason: 'reason',
  }
  return { template, json: true, read: verdictReader(conflict, rubric, fields) }
}

function listHits(hits: Memory[]): string {
  const lines = hits.map(({ text, time }, index) => `${index + 1}. [${time ?? 'undated'}] ${text}`)
  return lines.join('\n') || '(none)'
}

export function builtinPrompts(rubric: Rubric): Prompts {
  return { answer: ANSWER, judges: byConflict((conflict) => judgeOf(conflict, rubric)), listHits }
}
