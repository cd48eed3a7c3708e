import { distance } from 'fastest-levenshtein'
import { z } from 'zod'
import {
  booleanField,
  dateField,
  filledField,
  goldField,
  integerField,
  nameField,
  optionalField,
  roleField,
  textField,
} from '../../data/fields.ts'
import { turnsOfLog } from './chat-log.ts'

export const FORMAT_VERSION = 1

const id = optionalField(filledField.pipe(z.string().regex(/^[^/]*$/, 'an id cannot hold "/"')))
const time = optionalField(
  z.preprocess(
    (value) => (value instanceof Date ? (value.toJSON() ?? 'Invalid Date') : value),
    dateField,
  ),
)
const TIME_NAMES = { date: 'time', timestamp: 'time' }

const turnSchema = z.preprocess(
  (turn) => (typeof turn === 'string' ? { text: turn } : turn),
  forgiving(
    {
      id,
      role: optionalField(roleField),
      speaker: optionalField(filledField),
      text: textField.nullable(),
      time,
    },
    { content: 'text', name: 'speaker', ...TIME_NAMES },
  ),
)

const sessionSchema = z.preprocess(
  (session) => (Array.isArray(session) ? { turns: session } : session),
  forgiving(
    { id, time, turns: z.preprocess(turnsOfLog, z.array(turnSchema)) },
    { messages: 'turns', contents: 'turns', ...TIME_NAMES },
  ),
)

const questionSchema = forgiving(
  {
    id,
    question: filledField,
    gold: optionalField(goldField(filledField)),
    rubric: oneOrMany(filledField),
    unanswerable: optionalField(booleanField),
    category: optionalField(nameField),
    tags: oneOrMany(nameField),
    time,
    after: optionalField(filledField),
    evidence: oneOrMany(filledField),
    data: z.unknown().optional(),
  },
  { text: 'question', answer: 'gold', ...TIME_NAMES },
)

export const scenarioSchema = forgiving({
  formatVersion: optionalField(
    integerField.refine(
      (version) => version === FORMAT_VERSION,
      `this memtrial reads version ${FORMAT_VERSION} only; update it`,
    ),
  ).transform(() => FORMAT_VERSION),
  id,
  sessions: z.array(sessionSchema).min(1, 'expected at least one session'),
  questions: z.array(questionSchema).min(1, 'expected at least one question'),
})

export type CheckedScenario = z.output<typeof scenarioSchema>
export type CheckedQuestion = z.output<typeof questionSchema>

function oneOrMany<Item extends z.ZodType>(item: Item) {
  return optionalField(z.preprocess((value) => [value].flat(), z.array(item))).transform(
    (items) => items ?? [],
  )
}

/** An object that takes other usual names for its keys and ignores strangers, but not typos. */
function forgiving<Shape extends z.ZodRawShape>(
  shape: Shape,
  otherNames: Record<string, string> = {},
) {
  return z.preprocess((value, context) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    const object: Record<string, unknown> = { ...value }
    for (const [other, name] of Object.entries(otherNames)) {
      if (object[name] == null && other in object) object[name] = object[other]
    }
    const strangers = Object.keys(value).filter(
      (key) => !Object.hasOwn(shape, key) && !Object.hasOwn(otherNames, key),
    )
    for (const key of strangers) {
      const meant = Object.keys(shape).find((name) => !(name in object) && isTypoOf(name, key))
      if (meant) context.addIssue(`"${key}" is not a field; did you mean "${meant}"?`)
    }
    return object
  }, z.object(shape))
}

function isTypoOf(name: string, key: string): boolean {
  const allowedEdits = Math.min(2, Math.floor(name.length / 3))
  return distance(name.toLowerCase(), key.trim().toLowerCase()) <= allowedEdits
}
