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

const jsonObject = z.record(z.string(), z.unknown())

/** The harness: what must be equal for two runs' scores to be comparable. */
export const fingerprintSchema = z.object({
  benchmark: z.string(),
  benchmarkVersion: z.number(),
  data: z.string(),
  options: jsonObject,
  topK: z.number(),
  /** In tokens. Left out where there is none. */
  contextBudget: z.number().optional(),
  /** The model's name, or `extractive`, `adapter`, `imported`; `none` if nothing was answered. */
  answerer: z.string(),
  answerParams: jsonObject,
  answerPrompts: z.string().nullable(),
  /** Only with an agent: the searches that it may make for a question. */
  agentSteps: z.number().optional(),
  /** `builtin`, `published`, `lexical`; `none` if nothing was judged or no judge is needed. */
  judge: z.string(),
  judgeModel: z.string().nullable(),
  judgeParams: jsonObject,
  judgePrompts: z.string().nullable(),
  judgeVotes: z.number(),
})
export type Fingerprint = z.infer<typeof fingerprintSchema>

/** What stood in because the user named nothing. */
export const FALLBACKS = ['adapter', 'split', 'answerer', 'judge'] as const
export type Fallback = (typeof FALLBACKS)[number]

/** What a run took from an earlier one. */
const reuseSchema = z.object({
  run: z.string(),
  /** The last stage that was not run again. */
  stage: z.enum(['ingest', 'search', 'answer']),
  /** For stores: how the run that filled them differs from this one. */
  filledBy: z.enum(['same', 'other-code', 'other-settings']).optional(),
})
export type Reuse = z.infer<typeof reuseSchema>

const someSchema = z.object({ count: z.number(), examples: z.array(z.string()) })

/** Where imported answers came from, and how they cover the selected questions. */
const importSummarySchema = z.object({
  files: z.array(z.object({ name: z.string(), answerField: z.string() })),
  answers: z.number(),
  /** Selected cases without an answer. A partial import leaves them out. */
  missing: someSchema,
  partial: z.boolean(),
  /** Those of the missing whose reply is nothing but reasoning. */
  unfinished: z.number(),
  /** Ids, or else questions, that the data set does not have. */
  unknown: someSchema,
  /** Answers to questions that the settings do not select. */
  unselected: z.number(),
  empty: z.number(),
  equalToGold: z.number(),
})
export type ImportSummary = z.infer<typeof importSummarySchema>

/** What a published harness does. It sets a run's defaults, and the run is measured against it. */
const profileSchema = z.object({
  name: z.string(),
  /** The repository and commit of its code. */
  source: z.string(),
  split: z.string(),
  categories: z.array(z.string()),
  questionCount: z.number(),
  /** The values that it was run with. The first is the default. */
  topK: z.array(z.number()),
  storePerSpeaker: z.boolean().optional(),
  /** The names of its model, the usual one first. */
  answerModel: z.array(z.string()),
  /** Empty if it has no judge. */
  judgeModel: z.array(z.string()),
  /** Sentences for the departures that a manifest does not show by itself. */
  departures: z.array(z.string()),
})
export type Profile = z.infer<typeof profileSchema>

/** The text of each template file of the user's that changed a prompt. */
const templatesSchema = z.object({ answer: z.string().optional(), judge: z.string().optional() })
export type Templates = z.infer<typeof templatesSchema>

export const manifestSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  memtrialVersion: z.string(),
  run: z.string(),
  benchmark: z.object({ name: z.string(), title: z.string(), credit: z.string() }),
  split: z.string(),
  adapter: z.object({
    /** As the user named it: a built-in name or a path. */
    source: z.string(),
    name: z.string(),
    label: z.string(),
    version: z.string().nullable(),
    options: jsonObject,
    traits: jsonObject,
    wait: z.object({ timeoutMs: z.number(), pollMs: z.number() }),
  }),
  fingerprint: fingerprintSchema,
  profile: profileSchema.optional(),
  templates: templatesSchema.optional(),
  /** 1, the default: every cited turn counts. 2: only those that the memory's text supports. */
  recallRule: z.literal([1, 2]).optional(),
  /** Left out in runs of the first release. */
  scoringVersion: z.number().optional(),
  /** Vitest's arguments that chose among the cases. Empty if it chose in another way. */
  filter: z.array(z.string()).optional(),
  fallbacks: z.array(z.enum(FALLBACKS)),
  /** Sentences that every report shows. */
  notes: z.array(z.string()),
  imported: importSummarySchema.optional(),
  /** What had changed when the run was resumed by force. */
  forced: z.array(z.enum(['code', 'environment', 'answer-url', 'judge-url'])).optional(),
  /** The last stage that ran. */
  until: z.enum(STAGES),
  reused: reuseSchema.optional(),
  /** For one of several repeats: which, from 1. */
  repeat: z.object({ index: z.number(), count: z.number() }).optional(),
  /** For the run that joins them: their folders, which lie beside its own. */
  repeats: z.array(z.string()).optional(),
  /** All the values of the sweep that it is one run of. */
  sweep: z
    .object({ topK: z.array(z.number()).optional(), split: z.array(z.string()).optional() })
    .optional(),
  settings: jsonObject,
  /** Model names as the servers gave them. */
  servedModels: z.object({ answer: z.array(z.string()), judge: z.array(z.string()) }),
  git: z.object({ commit: z.string(), dirty: z.boolean() }).nullable(),
  startedAt: z.string(),
  finishedAt: z.string().nullable(),
  /** An unfinished run resumes when these are unchanged. */
  resumeKey: z.string(),
  codeHash: z.string(),
  environmentHash: z.string().optional(),
  /** Every category and tag of the data set, selected or not. */
  categories: z.array(z.string()),
  tags: z.array(z.string()),
  aliases: z.record(z.string(), z.string()),
  metrics: z.array(metricSpecSchema),
  headline: z.string(),
  /** The split's questions, selected or not. An optional category counts once it is asked for. */
  questionCount: z.number().optional(),
  /** The planned case ids, in data-set order. */
  cases: z.array(z.string()),
})
export type Manifest = z.infer<typeof manifestSchema>
