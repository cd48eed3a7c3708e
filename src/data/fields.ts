import { z } from 'zod'
import type { Turn } from '../contract/adapter.ts'
import { shorten } from '../support/terminal-text.ts'
import { readDate } from './date-order.ts'

// Spreadsheets and converters turn numbers into text and back, so these take either.

const BOOLEANS = new Map([
  ['true', true],
  ['yes', true],
  ['1', true],
  ['false', false],
  ['no', false],
  ['0', false],
])

const ROLES = new Map<string, Turn['role']>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
])

/** Text, or a number as its decimal text. An accent is one character, however it was saved. */
export const textField = z
  .union([z.string(), z.number()], { error: 'expected text or a number' })
  .transform((value) => String(value).normalize())

/** As `textField`, trimmed and not empty. */
export const filledField = textField.pipe(z.string().trim().min(1, 'expected some text'))

/** One gold answer or a list of acceptable ones. A list of one is the same as its answer. */
export function goldField<Gold extends z.ZodType<string>>(gold: Gold) {
  const asText = (value: unknown): unknown => (typeof value === 'boolean' ? String(value) : value)
  return z
    .preprocess((value) => [value].flat().map(asText), z.array(gold))
    .transform((golds): string | string[] | undefined => (golds.length > 1 ? golds : golds[0]))
}

/** A category or tag: lower case, with hyphens for spaces and punctuation. */
export const nameField = field('a name with letters or digits', (text) =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}_]+/gu)
    ?.join('-'),
)

export const roleField = field('user, assistant or system', (text) => ROLES.get(text.toLowerCase()))

export const integerField = field('a whole number', (text) =>
  /^[+-]?\d{1,15}(?:\.0*)?$/.test(text) ? Number(text) : undefined,
)

export const booleanField = field('true or false', (text) => BOOLEANS.get(text.toLowerCase()))

/** Gives ISO 8601, with the offset where the date has one. */
export const dateField = field('an unambiguous date such as 2024-03-15 14:30', readDate)

/** Takes `null` and blank text, which exports write for what is absent, as absent. */
export function optionalField<Schema extends z.ZodType>(schema: Schema) {
  const isAbsent = (value: unknown): boolean =>
    value === null || (typeof value === 'string' && value.trim() === '')
  return z
    .preprocess((value) => (isAbsent(value) ? undefined : value), schema.optional())
    .optional()
}

function field<Value>(
  expected: string,
  read: (text: string) => Value | undefined,
): z.ZodType<Value, string | number | boolean> {
  return z
    .union([z.string(), z.number(), z.boolean()], { error: `expected ${expected}` })
    .transform((input, context) => {
      const value = read(String(input).normalize('NFKC').trim())
      if (value !== undefined) return value
      context.addIssue(`expected ${expected}, found "${shorten(String(input), 60)}"`)
      return z.NEVER
    })
}
