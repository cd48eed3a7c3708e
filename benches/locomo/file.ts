import { z } from 'zod'
import type { Memory } from '../../src/contract/adapter.ts'
import {
  dateField,
  filledField,
  goldField,
  integerField,
  textField,
} from '../../src/data/fields.ts'
import { UserError } from '../../src/support/errors.ts'
import { dateInWords } from '../../src/text/render.ts'
import { wallClock } from '../../src/text/zones.ts'

/** In the order of the file's numbers, 1 to 5, which is not the paper's order. */
export const CATEGORIES = ['multi-hop', 'temporal', 'open-domain', 'single-hop', 'adversarial']

const turnsSchema = z.array(
  z.object({
    speaker: filledField,
    dia_id: textField,
    text: textField,
    blip_caption: textField.nullish(),
  }),
)

export interface FileSession {
  number: number
  time: string
  turns: z.output<typeof turnsSchema>
}

/** Sessions are keys of one object. A date without a session is ignored. */
const conversationSchema = z
  .looseObject({ speaker_a: filledField, speaker_b: filledField })
  .transform((conversation, context) => {
    const read = <Schema extends z.ZodType>(schema: Schema, key: string): z.output<Schema> => {
      const result = schema.safeParse(conversation[key], { reportInput: true })
      for (const issue of result.error?.issues ?? []) {
        context.addIssue({ ...issue, path: [key, ...issue.path] })
      }
      return result.data as z.output<Schema>
    }
    const sessions = Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .map(
        (key): FileSession => ({
          number: Number(key.slice('session_'.length)),
          time: read(dateField, `${key}_date_time`),
          turns: read(turnsSchema, key),
        }),
      )
      .sort((a, b) => a.number - b.number)
    if (sessions.length === 0) context.addIssue('expected session_1, with its turns')
    return { speakers: [conversation.speaker_a, conversation.speaker_b], sessions }
  })

const questionFields = z.object({
  question: textField,
  category: integerField.pipe(z.number().min(1).max(CATEGORIES.length)),
  answer: goldField(textField).nullish(),
  evidence: z.union([z.array(textField), textField]).nullish(),
})

/** The wrong answer that an adversarial question tempts to. All that is read enters the data's hash. */
const withTrap = questionFields.extend({ adversarial_answer: textField.nullish() })

function itemSchema(fields: z.ZodType<z.output<typeof withTrap>>) {
  const question = fields.refine((entry) => entry.category === 5 || entry.answer != null, {
    path: ['answer'],
    error: 'expected in every category but 5',
  })
  return z.object({ sample_id: textField, conversation: conversationSchema, qa: z.array(question) })
}

const ragConversation = z.object({
  conversation: z.array(z.unknown()),
  question: z.array(z.unknown()),
})

const RAG_COPY =
  "has the layout of Mem0's locomo10_rag.json, a copy of LoCoMo without sessions or turn ids. " +
  'Use locomo10.json, which has the same questions'
const PLUS =
  'has the layout of LoCoMo-Plus, another benchmark: it grades replies to cues, and has no gold ' +
  'answers for them. For the LoCoMo questions that it builds on, use locomo10.json'

/** `itemSchema`, which first refuses the other files that go by LoCoMo's name. */
export function itemSchemaFor(path: string, readsTraps = false): z.ZodType<Item> {
  return z.preprocess(
    (item) => {
      const layout = otherLayout(Object(item))
      if (!layout) return item
      throw new UserError(
        `${path} ${layout}: name it in MEMTRIAL_DATASET, or unset that to download it.`,
      )
    },
    itemSchema(readsTraps ? withTrap : questionFields),
  )
}

function otherLayout(item: object): string | undefined {
  if ('qa' in item) return undefined
  if ('cue_dialogue' in item || ('input_prompt' in item && 'trigger' in item)) return PLUS
  const isRag = [item, ...Object.values(item)].some(
    (value) => ragConversation.safeParse(value).success,
  )
  return isRag ? RAG_COPY : undefined
}

export type Item = z.output<ReturnType<typeof itemSchema>>

/** A memory after its time as the file writes one: `1:56 pm on 8 May, 2023: …`. */
export function datedLine({ time, text }: Memory): string {
  if (!time) return text
  const clock = wallClock(time)
  if (Number.isNaN(clock.getTime())) return `${time}: ${text}`
  const hours = clock.getUTCHours()
  const moment = `${hours % 12 || 12}:${clock.toISOString().slice(14, 16)} ${hours < 12 ? 'am' : 'pm'}`
  return `${moment} on ${dateInWords(time).replace(/ (?=\d+$)/, ', ')}: ${text}`
}
