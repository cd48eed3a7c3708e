// The adapter contract as HTTP routes. templates/openapi.json is generated from this file.
import { z } from 'zod'
import { type Memory, type Query, type Session, traitsSchema } from '../../src/kit.ts'

/** Most languages write a missing field as null. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional()

const id = z.union([z.string(), z.number()]).transform(String)
const times = {
  time: z.string().describe('ISO 8601, in UTC.').optional(),
  localTime: z.string().describe("The same instant with the speaker's offset.").optional(),
}

const scope = z
  .object({
    id: z.string().describe('Matches ^[a-z][a-z0-9-]{0,39}$ and is never reused.'),
    index: z.int32().describe("The scenario's position in the data set, from 0."),
    speakers: z.array(z.string()),
  })
  .describe('One isolated store. A scope that the server has not seen yet is empty.')

const turn = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant', 'system']),
  speaker: z.string().describe("A turn with a speaker is a person's, in any role.").optional(),
  text: z.string(),
})

const session = z.object({
  id: z.string(),
  ...times,
  turns: z.array(turn),
}) satisfies z.ZodType<Session>

const query = z.object({
  text: z.string(),
  topK: z.int32().describe('The most memories to return.'),
  ...times,
}) satisfies z.ZodType<Query>

const memory = z.object({
  text: z.string(),
  id: optional(id),
  time: optional(z.string().describe('When it was said, in ISO 8601.')),
  validUntil: optional(z.string()),
  score: optional(z.number()),
  turnIds: optional(z.array(id).describe('The turns that it came from.')),
  sessionId: optional(id),
}) satisfies z.ZodType<Memory>

// Go writes an empty list as null. A reply without the field is a mistake, and not a miss.
const memories = z.object({
  memories: z
    .array(memory)
    .nullable()
    .transform((list) => list ?? []),
})

const usage = z.object({ inputTokens: optional(z.number()), outputTokens: optional(z.number()) })

export const MODELS = { Scope: scope, Session: session, Turn: turn, Query: query, Memory: memory }

export interface Route {
  summary: string
  isRequired?: boolean
  /** The body of a POST. A route without one is a GET. */
  request?: z.ZodType
  reply?: z.ZodType
}

export const ROUTES = {
  add: {
    summary: 'Store a session. Sessions come oldest first',
    isRequired: true,
    request: z.object({ scope, session }),
  },
  search: {
    summary: 'Find memories for a question, best first',
    isRequired: true,
    request: z.object({ scope, query }),
    reply: memories,
  },
  about: {
    summary: 'Name the system, and declare its traits',
    reply: z.object({
      name: optional(z.string()),
      version: optional(z.string()),
      traits: optional(traitsSchema),
    }),
  },
  flush: {
    summary: "Index or consolidate, after a step's sessions",
    request: z.object({ scope }),
  },
  ready: {
    summary: 'Say whether all that was added can be found. It is polled until true',
    request: z.object({ scope }),
    reply: z.object({ ready: z.boolean() }),
  },
  list: {
    summary: 'Give all memories of a scope',
    request: z.object({ scope }),
    reply: memories,
  },
  answer: {
    summary: 'Answer a question, in place of search and the answer model',
    request: z.object({ scope, query }),
    reply: z.object({
      text: z.string(),
      memories: optional(z.array(memory)),
      usage: optional(usage),
    }),
  },
  clear: {
    summary: 'Delete a scope',
    request: z.object({ scope }),
  },
} satisfies Record<string, Route>
