import { z } from 'zod'
import {
  dateField,
  filledField,
  integerField,
  nameField,
  roleField,
  textField,
} from '../../src/data/fields.ts'
import { canonicalJson } from '../../src/support/hash.ts'

export const CONFLICTS = ['dynamic_conflict', 'static_conflict', 'conditional_conflict'] as const
export type Conflict = (typeof CONFLICTS)[number]

export function byConflict<Value>(
  make: (conflict: Conflict, index: number) => Value,
): Record<Conflict, Value> {
  const entries = CONFLICTS.map((conflict, index) => [conflict, make(conflict, index)])
  return Object.fromEntries(entries)
}

// They affect no score, so a malformed list is no reason to refuse a file.
const entriesSchema = z.array(z.record(z.string(), z.unknown()).transform(describeEntry)).catch([])

const annotationFields = {
  Updated_Attributes: entriesSchema,
  Static_Conflict_Information: entriesSchema,
  Conditional_Conflict_Information: entriesSchema,
  Others_Dynamic_Information: entriesSchema,
}

export type List = keyof typeof annotationFields

const LABELS: Record<List, string> = {
  Updated_Attributes: 'Update',
  Static_Conflict_Information: 'Static conflict',
  Conditional_Conflict_Information: 'Conditional conflict',
  Others_Dynamic_Information: 'About someone else',
}
const BOOKKEEPING = /^(?:Rule|Source_Person|Linked_\w+)_ID$/

/** A line for each conflict that the data set planted in a session. */
export function annotationsOf(session: Record<List, string[]>): string[] {
  return (Object.keys(LABELS) as List[]).flatMap((list) =>
    session[list].map((entry) => describeAnnotation(list, entry)),
  )
}

export function describeAnnotation(list: List, entry: string): string {
  return `${LABELS[list]} · ${entry}`
}

/** The same for any order of keys and spelling of accents, since it enters the data's hash. */
function describeEntry(entry: Record<string, unknown>): string {
  return Object.entries(entry)
    .filter(([field]) => !BOOKKEEPING.test(field))
    .sort(([a], [b]) => compareFields(a, b))
    .map(([field, value]) => {
      const text = typeof value === 'string' ? value : canonicalJson(value)
      return `${field.replaceAll('_', ' ')}: ${text}`
    })
    .join(' · ')
    .normalize()
}

/** Alphabetical, but `After` comes last so that it follows `Before`. */
function compareFields(a: string, b: string): number {
  if (a === 'After') return 1
  if (b === 'After') return -1
  return a < b ? -1 : 1
}

const messageSchema = z.object({
  role: roleField.refine((role) => role !== 'system'),
  content: textField.pipe(z.string().min(1)),
})

// The released file has malformed messages. Like the official runners, we drop them.
const dialogueSchema = z.record(z.string(), z.unknown()).transform((turns) => {
  const all = Object.entries(turns)
    .sort(([a], [b]) => turnNumber(a) - turnNumber(b))
    .flatMap(([, turn]) => turn)
  const messages = all.flatMap((message) => messageSchema.safeParse(message).data ?? [])
  return { messages, dropped: all.length - messages.length }
})

const questionSchema = z.object({
  question_id: textField,
  question: filledField,
  answer: textField,
  conflict_type: nameField.transform((name) => name.replaceAll('-', '_')).pipe(z.enum(CONFLICTS)),
  difficulty: nameField
    .pipe(z.enum(['easy', 'medium', 'hard']))
    .optional()
    .catch(undefined),
})

const sessionSchema = z.object({
  Session_ID: integerField,
  Date: dateField,
  Session_Dialogue: dialogueSchema,
  Session_Questions: z.array(questionSchema).nullish(),
  ...annotationFields,
})

/** Profiles and outlines give the answers away, so they are never read. */
export const personaSchema = z.object({ ID: textField, Full_Session_Chain: z.array(sessionSchema) })

export type Persona = z.output<typeof personaSchema>
export type PersonaSession = z.output<typeof sessionSchema>

function turnNumber(key: string): number {
  return Number(/\d+$/.exec(key)?.[0] ?? Number.MAX_SAFE_INTEGER)
}
