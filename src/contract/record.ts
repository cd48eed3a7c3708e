import { z } from 'zod'

/** The version of every file in a run folder. */
export const FORMAT_VERSION = 1

/**
 * Raise it with any change to how prompts, records or summaries are worked out. A run with another
 * value is then verified only as far as those rules do not matter, and so is not accused.
 */
export const SCORING_VERSION = 1

const scoresSchema = z.record(z.string(), z.number())
/** Metric name to value. What is unknown or does not apply is left out. */
export type Scores = z.infer<typeof scoresSchema>

const metricBase = z.object({
  name: z.string(),
  label: z.string().optional(),
  lowerIsBetter: z.boolean().optional(),
  /** `[0, 1]` unless given. */
  range: z.tuple([z.number(), z.number()]).optional(),
  /** `count` values are not fractions, and have no upper limit. */
  unit: z.literal('count').optional(),
  /** The last stage that shapes it (`judge`), which tells a gate the fallbacks it depends on. */
  stage: z.enum(['search', 'answer', 'judge']).optional(),
  /** Unknown for an adapter whose hits never carry these ids. */
  needs: z.enum(['turnIds', 'sessionIds']).optional(),
})

/** How a metric follows from records' scores. `score` is the metric's own name unless given. */
export const metricSpecSchema = z.discriminatedUnion('kind', [
  metricBase.extend({ kind: z.literal('mean'), score: z.string().optional() }),
  // The mean of the categories' means.
  metricBase.extend({ kind: z.literal('macro'), score: z.string() }),
  // The sum of one score over the sum of another.
  metricBase.extend({ kind: z.literal('ratio'), numerator: z.string(), denominator: z.string() }),
  // The harmonic mean of two other metrics.
  metricBase.extend({ kind: z.literal('harmonic'), of: z.tuple([z.string(), z.string()]) }),
])
export type MetricSpec = z.infer<typeof metricSpecSchema>

const memorySchema = z.object({
  text: z.string(),
  id: z.string().optional(),
  time: z.string().optional(),
  validUntil: z.string().optional(),
  score: z.number().optional(),
  turnIds: z.array(z.string()).optional(),
  sessionId: z.string().optional(),
  storeOf: z.string().optional(),
})

/** A turn that a question rests on, an annotation of the data set, or both. */
const quoteSchema = z.object({
  sessionId: z.string(),
  time: z.string().optional(),
  turnId: z.string().optional(),
  speaker: z.string().optional(),
  text: z.string().optional(),
  annotation: z.string().optional(),
  /** The data set names no turn, so this one was found by its wording. */
  estimated: z.boolean().optional(),
})
export type Quote = z.infer<typeof quoteSchema>

const nuggetSchema = z.object({ text: z.string(), score: z.number(), reason: z.string() })
export type Nugget = z.infer<typeof nuggetSchema>

/** What one case's calls to one model came to. `null` is unknown. */
const modelUsageSchema = z.object({
  calls: z.number(),
  /** Those of the calls that the cache answered. */
  cachedCalls: z.number(),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  costUsd: z.number().nullable(),
  savedUsd: z.number().nullable(),
  /** Some of the calls have no known cost, and are not in the sum. */
  partial: z.boolean().optional(),
  /** The model's name as the server gave it. */
  servedModel: z.string().optional(),
})
export type ModelUsage = z.infer<typeof modelUsageSchema>

/** Positions in the history: a session, and a turn in it unless the whole session is meant. */
const placeSchema = z.tuple([z.number(), z.number().nullable()])

/** Where a question's evidence was at search time, as shares from 0 to 1. `null` is unknown. */
const traceSchema = z.object({
  stored: z.number().nullable(),
  retrieved: z.number().nullable(),
  /** Judged from the text, because the adapter gave no ids. */
  estimated: z.boolean(),
  /** Kept when the store cannot be listed, so that all searches together can stand in for a list. */
  sightings: z
    .object({
      sessionCount: z.number(),
      evidence: z.array(placeSchema),
      hits: z.array(placeSchema),
      /** The hits quote whole turns, by the evidence's speakers too. */
      verbatim: z.boolean().optional(),
    })
    .optional(),
})
export type EvidenceTrace = z.infer<typeof traceSchema>

/** A turn of a question's evidence, or a session where it names no turn. Ranks start at 1. */
const pieceSchema = z.object({
  id: z.string(),
  session: z.string(),
  role: z.string().optional(),
  /** The share of the history's turns that came after it. */
  age: z.number(),
  /** Of the first hit that has it: by its ids, or by its text where those cannot tell. */
  rank: z.number().optional(),
  /** Likewise, of the first hit from its session. */
  sessionRank: z.number().optional(),
  /** Of the first hit whose text has it, and the context up to that place. */
  textRank: z.number().optional(),
  tokens: z.number().optional(),
  /** For one that was missed, its rank in the deeper search. */
  probeRank: z.number().optional(),
})
export type RankedPiece = z.infer<typeof pieceSchema>

/** One of an agent's searches. The counts are as in a record. */
const agentQuerySchema = z.object({
  text: z.string(),
  /** Positions from 0 in the record's memories, best first. */
  hits: z.array(z.number()),
  ms: z.number(),
  leaks: z.number().optional(),
  hitsCut: z.number().optional(),
  citationsCut: z.number().optional(),
  wholeStore: z.boolean().optional(),
})
export type AgentQuery = z.infer<typeof agentQuerySchema>

export const CAUSES = [
  'never-stored',
  'not-retrieved',
  'misused',
  'abstained',
  'doubtful-gold',
  'unknown',
] as const
const causeSchema = z.object({ name: z.enum(CAUSES), estimated: z.boolean() })
export type Cause = z.infer<typeof causeSchema>

export const STAGES = ['ingest', 'search', 'answer', 'judge'] as const
export type Stage = (typeof STAGES)[number]

const FLAGS = [
  // The answer hit the output limit.
  'answer-cut',
  // Only in runs of the first release. A cut prompt is now an error.
  'prompt-cut',
  // A refresh of only some of the run's cases put the reply in another's place.
  'answer-replaced',
  'verdict-replaced',
  // The reply is from the cache, and its server could not be asked which model it has.
  'answer-unconfirmed',
  'verdict-unconfirmed',
] as const

const caseSchema = z.object({
  id: z.string(),
  scenario: z.string(),
  category: z.string(),
  tags: z.array(z.string()).optional(),
  question: z.string(),
  gold: z.string().nullable(),
  rubric: z.array(z.string()).optional(),
  evidence: z
    .object({ turnIds: z.array(z.string()).optional(), sessionIds: z.array(z.string()).optional() })
    .optional(),
  quotes: z.array(quoteSchema).optional(),
  unanswerable: z.boolean().optional(),
  doubt: z.string().optional(),
  status: z.enum(['scored', 'error']),
  /** The stage `pending` means that the run ended before the case did. */
  error: z.object({ stage: z.enum([...STAGES, 'pending']), message: z.string() }).optional(),
  answer: z.string().nullable(),
  flags: z.array(z.enum(FLAGS)).optional(),
  /** `null` when there was no search, or when they are in `memoriesFile`. */
  memories: z.array(memorySchema).nullable(),
  /** Holds a whole history that many cases share; relative to the run folder. */
  memoriesFile: z.string().optional(),
  memoryCount: z.number().optional(),
  /** With an agent, whose `memories` are all that it saw. */
  queries: z.array(agentQuerySchema).optional(),
  /** Hits from another scenario's store. Their text is withheld. */
  leaks: z.number().optional(),
  /** Hits beyond top-k, which were dropped. */
  hitsCut: z.number().optional(),
  /** Cited turns or sessions that the hits' text does not support, which were dropped. */
  citationsCut: z.number().optional(),
  /** The search returned all that the store has. */
  wholeStore: z.boolean().optional(),
  pieces: z.array(pieceSchema).optional(),
  /** The positions, from 0, of the hits whose text has evidence. An estimate. */
  evidenceHits: z.array(z.number()).optional(),
  /** How many hits a deeper search for the missed evidence asked for. */
  probeDepth: z.number().optional(),
  /** `null` until graded. */
  correct: z.boolean().nullable(),
  scores: scoresSchema,
  reason: z.string().optional(),
  nuggets: z.array(nuggetSchema).optional(),
  details: z.record(z.string(), z.unknown()).optional(),
  judgeReplies: z.array(z.string()).optional(),
  /** With repeated judging, each vote's verdict; `scores` holds their mean. */
  votes: z.array(z.object({ correct: z.boolean(), scores: scoresSchema })).optional(),
  /** In a run that joins repeats, each one's result, or `null` for an error; `scores` has their mean. */
  repeats: z
    .array(
      z
        .object({
          correct: z.boolean().nullable(),
          scores: scoresSchema,
          answer: z.string().nullable(),
        })
        .nullable(),
    )
    .optional(),
  trace: traceSchema.optional(),
  cause: causeSchema.optional(),
  timings: z.object({
    searchMs: z.number().optional(),
    answerMs: z.number().optional(),
    judgeMs: z.number().optional(),
  }),
  usage: z.object({ answer: modelUsageSchema.optional(), judge: modelUsageSchema.optional() }),
})

export const recordSchema = caseSchema.extend({
  /** In a sweep, by top-k: what the searches for the other runs add to their records. */
  sweptSearches: z.record(z.string(), caseSchema.partial()).optional(),
})
export type CaseRecord = z.infer<typeof recordSchema>

/** A record without its bulky texts: all that metrics, gates and comparisons need. */
export type SlimRecord = Omit<
  CaseRecord,
  'memories' | 'sweptSearches' | 'judgeReplies' | 'details' | 'quotes'
>

/** A line of stores.jsonl: one scope that the run opened in the backend. */
export const storeRecordSchema = z.object({
  id: z.string(),
  scenario: z.string(),
  index: z.number(),
  speakers: z.array(z.string()),
  /** Whose store it is, where each speaker has one. */
  speaker: z.string().optional(),
  state: z.record(z.string(), z.unknown()),
  status: z.enum(['filling', 'ready', 'cleared']),
  /** What has been ingested and waited for. */
  steps: z.number(),
  sessions: z.number(),
  turns: z.number(),
  ingestMs: z.number(),
  /** The gateway replayed some of its model calls, so `ingestMs` is no latency. */
  replayed: z.boolean().optional(),
  /** Memories in the store, where the adapter can list them. */
  sizeBefore: z.number().nullable(),
  sizeAfter: z.number().nullable(),
})
export type StoreRecord = z.infer<typeof storeRecordSchema>
