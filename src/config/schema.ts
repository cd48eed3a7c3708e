import { z } from 'zod'
import type { Sweep } from './sweep.ts'

const text = z.string().min(1)
const count = z.int().positive()
const amount = z.number().nonnegative()
const nonNumber = text.refine((value) => Number.isNaN(Number(value)))
const milliseconds = count.max(2 ** 31 - 1)
const jsonObject = z.record(z.string(), z.unknown(), 'expected a JSON object')
const url = z.url({ protocol: /^https?$/, error: 'expected an http or https URL' })

function splitList(value: string): string[] {
  return value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean)
}

const list = z
  .union([text, z.int(), z.array(z.union([text, z.int()]))])
  .transform((value) => [value].flat().flatMap((item) => splitList(String(item))))

const counts = list
  .transform((items) => [...new Set(items.map(Number))].sort((a, b) => a - b))
  .pipe(z.array(count).min(1))

export const DEFAULT_CUTOFFS = [1, 5, 10]

// With less, a hit's number and date would leave no room for its text.
const MIN_CONTEXT_BUDGET = 20

const adapterEntry = z.strictObject({
  name: text,
  label: text.optional(),
  options: jsonObject.optional(),
})

const adapters = z
  .union([text.regex(/^[^[{]/), adapterEntry, z.array(z.union([text, adapterEntry]))], {
    error: 'expected a name, a path, or { name, label, options } entries',
  })
  .transform((value): AdapterChoice[] => {
    const entries = typeof value === 'string' ? splitList(value) : [value].flat()
    return entries.map((entry) => (typeof entry === 'string' ? { name: entry } : entry))
  })
  .refine((entries) => entries.length > 0, 'expected at least one adapter')

const price = z.strictObject({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
})

const address = z.coerce
  .string<string | number>()
  .regex(
    /^(?:(?:[\w.-]+|\[[\da-f:]+\]):)?[1-9]\d*$/i,
    'expected a port, or a host and a port such as 0.0.0.0:4600',
  )
  .refine((value) => Number(value.split(':').at(-1)) < 2 ** 16, 'expected a port below 65536')

const pattern = text.refine((source) => {
  try {
    return Boolean(new RegExp(source))
  } catch {
    return false
  }
}, 'expected a regular expression')

// A list in JSON with a bad escape must not pass for one pattern.
const patterns = z
  .union([
    pattern.regex(/^(?!\[\s*")/, 'expected a JSON list, with each backslash doubled'),
    z.array(pattern),
  ])
  .transform((value) => [value].flat())

/** Every setting. docs/settings.md says what each one means. */
export const settingsSchema = z.strictObject({
  adapter: adapters.optional(),
  adapterOptions: jsonObject.default({}),
  adapterConcurrency: count.optional(),
  adapterTimeoutMs: milliseconds.default(600_000),
  readyTimeoutMs: milliseconds.default(1_800_000),
  readyPollMs: milliseconds.default(2000),
  residentScenarios: count.default(4),
  allowEmptySearches: z.boolean().default(false),
  allowPaidIngest: z.boolean().default(false),
  python: text.optional(),
  envFile: text.optional(),

  split: text.optional(),
  dataset: text.optional(),
  categories: list.optional(),
  scenarios: list.optional(),
  limit: count.optional(),
  perCategory: count.optional(),
  seed: z.int().default(42),
  topK: z.union([count, counts], 'expected a positive whole number, or a list of them').default(20),
  cutoffs: counts.default(DEFAULT_CUTOFFS),
  contextBudget: count.min(MIN_CONTEXT_BUDGET).optional(),
  probeDepth: count.optional(),

  answerer: z.enum(['model', 'extractive', 'adapter', 'agent']).optional(),
  agentSteps: count.max(100).default(5),
  answerModel: text.optional(),
  answerBaseUrl: url.optional(),
  answerApiKey: text.optional(),
  answerParams: jsonObject.default({}),
  answerTemplate: text.optional(),
  judge: z.enum(['builtin', 'published', 'lexical']).optional(),
  judgeModel: text.optional(),
  judgeBaseUrl: url.optional(),
  judgeApiKey: text.optional(),
  judgeParams: jsonObject.default({}),
  judgeTemplate: text.optional(),
  repeats: count.max(20).default(1),
  judgeVotes: count.max(99).default(1),
  concurrency: count.default(16),
  retries: z.int().nonnegative().default(5),
  timeoutMs: milliseconds.default(120_000),
  rateLimitWaitMs: milliseconds.default(300_000),
  budget: z.number().nonnegative().default(10),
  prices: z.record(z.string(), price, 'expected a JSON object').default({}),
  gateway: z.enum(['on', 'meter', 'off']).default('on'),
  gatewayListen: address.optional(),
  gatewayIgnore: patterns.default([]),

  thresholds: z.union([text, z.record(z.string(), z.number())]).optional(),
  baseline: text.optional(),
  baselineMetric: list.optional(),
  margin: z.union([amount, nonNumber, z.record(z.string(), z.union([amount, text]))]).optional(),
  strictBaseline: z.boolean().default(false),
  maxErrors: z.int().nonnegative().default(0),
  wrongAnswers: z.enum(['fail', 'annotate']).default('fail'),

  out: text.default('results'),
  run: text.regex(/^[^\\/:*?"<>|]*[^\\/:*?"<>|.]$/, 'expected a name, not a path').optional(),
  reportConversations: z.boolean().optional(),
  cache: text.optional(),
  cacheMode: z.enum(['use', 'refresh', 'off']).default('use'),
  resume: z.enum(['auto', 'off', 'force']).default('auto'),
  restart: list.optional(),
  until: z.enum(['ingest', 'search', 'answer', 'judge']).default('judge'),
  replay: text.optional(),
  from: z.enum(['answer', 'judge']).optional(),
  stores: text.default('clear'),

  offline: z.boolean().default(false),
  mirror: url.optional(),
  debug: z.boolean().default(false),
})

export type AdapterChoice = z.infer<typeof adapterEntry>
export type Price = z.infer<typeof price>

/** What the `memtrial` plugin takes. */
export type MemtrialOptions = z.input<typeof settingsSchema> & {
  /** Settings, and the benchmark's own options, for one benchmark. */
  benchmarks?: Record<string, z.input<typeof settingsSchema> & Record<string, unknown>>
  /** Globs of the bench files. By default, every `.eval` file below `benches`. */
  include?: string[]
}

/** Settings that a command fixes, as with a flag. They win over every other source. */
export type Overrides = z.input<typeof settingsSchema>

export type Settings = Omit<z.output<typeof settingsSchema>, 'cache' | 'topK'> & {
  /** Of a list, the value of this run, or else the largest. */
  topK: number
  sweep?: Sweep
  /** Which of the repeats this run is, from 1. */
  repeat?: number
  /** The project's folder. Relative paths start here. */
  root: string
  /** Absolute. */
  cache: string
}
