import { z } from 'zod'
import type { Adapter, Awaitable, Traits } from '../contract/adapter.ts'
import { parseOptions } from '../support/parse-options.ts'

/** Checks the traits that a system in another language declares. */
export const traitsSchema = z.strictObject({
  maxTopK: z.int().positive().optional(),
  dates: z.enum(['native', 'text', 'none']).optional(),
  readiness: z.enum(['immediate', 'signal', 'stable']).optional(),
  concurrency: z.int().positive().optional(),
  persistent: z.boolean().optional(),
  paidIngest: z.boolean().optional(),
})

/** What `memtrial adapters` and the docs say of a backend. */
export interface About {
  summary: string
  kind: 'embedded' | 'reference' | 'self-hosted' | 'hosted'
  /** Environment variables that it reads, with their meaning. */
  env?: Record<string, string>
  /** The optional store methods that it has. */
  methods: ('list' | 'clear' | 'answer')[]
  /** `real`: it ran against the system named in `detail`. `contract`: against its contract only. */
  verified: { against: 'real' | 'contract'; detail: string }
  /** The part of the contract that is uncertain. */
  experimental?: string
}

/** The settings that concern an adapter that downloads something, such as a model. */
export interface Downloads {
  /** The cache folder. */
  cache?: string
  offline?: boolean
}

export interface AdapterDefinition<Schema extends z.ZodType> {
  name: string
  about?: About
  traits?: Traits
  options?: Schema
  /** Traits returned here override the declared ones. */
  create(options: z.output<Schema>, downloads: Downloads): Awaitable<Omit<Adapter, 'name'>>
}

export interface AdapterFactory<Schema extends z.ZodType = z.ZodType> {
  (options?: z.input<Schema>, downloads?: Downloads): Promise<Adapter>
  definition: AdapterDefinition<Schema>
}

/** Types an adapter, or makes one from a `create` function whose options a schema checks. */
export function defineAdapter<Schema extends z.ZodType>(
  definition: AdapterDefinition<Schema>,
): AdapterFactory<Schema>
export function defineAdapter(adapter: Adapter): Adapter
export function defineAdapter(
  definition: AdapterDefinition<z.ZodType> | Adapter,
): AdapterFactory | Adapter {
  if ('open' in definition) return definition
  const { name, options: schema } = definition
  const factory = async (given: unknown = {}, downloads: Downloads = {}): Promise<Adapter> => {
    const options = schema ? parseOptions(schema, given, `the options of adapter ${name}`) : given
    const adapter = await definition.create(options, downloads)
    return Object.assign(adapter, { name, traits: { ...definition.traits, ...adapter.traits } })
  }
  return Object.assign(factory, { definition })
}
