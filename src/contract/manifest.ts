// What a run was: its harness, its adapter and its planned cases.
import { z } from 'zod'
import { FORMAT_VERSION, metricSpecSchema, STAGES } from './record.ts'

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
