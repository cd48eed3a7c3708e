import { join } from 'node:path'
import { z } from 'zod'
import {
  behindGateway,
  DEFAULT_MODEL,
  type Downloads,
  optionOrEnv,
  requireEnv,
  takesNoReasoning,
  throughGateway,
} from '../../src/kit.ts'

const OPENAI_URL = 'https://api.openai.com/v1'
// OpenAI's clients insist on a key, even for a server that takes none.
const NO_KEY = 'none'

const DEFAULT_LLM = DEFAULT_MODEL
export const DEFAULT_EMBEDDER = 'text-embedding-3-small'

export const MODEL_VARIABLES = {
  OPENAI_API_KEY: 'Key for its models',
  OPENAI_BASE_URL: 'Another OpenAI-compatible server for its models',
}

/** A model that the backend itself calls, apart from the answer model and the judge. */
export const modelOptions = z.strictObject({
  model: z.string().optional(),
  baseUrl: z.url().optional(),
  apiKey: z.string().optional(),
})

export type ModelOptions = z.output<typeof modelOptions>
export type Endpoint = Required<ModelOptions>

export const extractionOptions = z.strictObject({
  llm: modelOptions.default({}),
  embedder: modelOptions.default({}),
  instructions: z.string().optional(),
})

/** The URL and key fall back to OpenAI's variables as a pair, so a key never goes to another host. */
export function endpointOf(adapter: string, given: ModelOptions, defaultModel: string): Endpoint {
  const usualUrl = behindGateway(optionOrEnv(undefined, 'OPENAI_BASE_URL') ?? OPENAI_URL)
  const baseUrl = withoutSlash(given.baseUrl ?? usualUrl)
  const variables = baseUrl === withoutSlash(usualUrl) ? ['OPENAI_API_KEY'] : []
  const apiKey =
    baseUrl === OPENAI_URL && variables.length > 0
      ? requireEnv(adapter, given.apiKey, ...variables)
      : (optionOrEnv(given.apiKey, ...variables) ?? NO_KEY)
  return { model: given.model ?? defaultModel, baseUrl: throughGateway(baseUrl), apiKey }
}

export function extractionModels(
  adapter: string,
  options: z.output<typeof extractionOptions>,
): { llm: Endpoint; embedder: Endpoint } {
  return {
    llm: endpointOf(adapter, options.llm, DEFAULT_LLM),
    embedder: endpointOf(adapter, options.embedder, DEFAULT_EMBEDDER),
  }
}

/** The `reasoning_effort` that a backend must send to this model, if any. */
export function reasoningEffortOf(model: string): 'none' | undefined {
  return takesNoReasoning(model) ? 'none' : undefined
}

/** An embedder that runs in the process, unless an endpoint is named. */
export const embedderOptions = modelOptions
  .extend({ provider: z.enum(['local', 'openai']).optional() })
  .default({})

export function isLocal({ provider, baseUrl, apiKey }: z.output<typeof embedderOptions>): boolean {
  return provider ? provider === 'local' : !baseUrl && !apiKey
}

export function modelsFolder({ cache }: Downloads): string | undefined {
  return cache && join(cache, 'models')
}

/** A backend's scores depend on its models, so the recorded version names them. */
export function versionWith(version: string | undefined, ...models: { model: string }[]): string {
  return [version, ...models.map(({ model }) => model)].filter(Boolean).join(', ')
}

function withoutSlash(url: string): string {
  return url.replace(/\/+$/, '')
}

export const presetOption = z.literal('vendor').optional()

/** With `preset: "vendor"`, the vendor's settings replace the defaults. A given option still wins. */
export function withPreset<Schema extends z.ZodType<object, { preset?: 'vendor' }>>(
  schema: Schema,
  vendor: z.input<Schema>,
): z.ZodPreprocess<Schema, z.input<Schema>> {
  return z.preprocess(
    (given: z.input<Schema>) => (given?.preset === 'vendor' ? { ...vendor, ...given } : given),
    schema,
  )
}
