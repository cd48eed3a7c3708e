import { z } from 'zod'
import type { Traits } from '../contract/adapter.ts'
import { builtInAdapterNames, builtInAdapterPath, importFile } from '../support/package.ts'
import type { About, AdapterFactory } from './define.ts'

export interface OptionEntry {
  /** A nested option has its path, such as `llm.model`. */
  name: string
  type: string
  default?: unknown
}

export interface CatalogueEntry extends About {
  name: string
  traits: Traits
  options: OptionEntry[]
}

type Schema = z.core.JSONSchema.JSONSchema

/** What the built-in adapters say of themselves. No backend is loaded or contacted. */
export async function readCatalogue(names = builtInAdapterNames()): Promise<CatalogueEntry[]> {
  const entries: CatalogueEntry[] = []
  // In parallel, jiti would hand out modules that adapters share before they have finished loading.
  for (const name of names) entries.push(await readEntry(name))
  return entries
}

async function readEntry(name: string): Promise<CatalogueEntry> {
  const factory = (await importFile(builtInAdapterPath(name))).default as AdapterFactory
  const { about, traits = {}, options } = factory.definition
  if (!about) throw new Error(`The built-in adapter ${name} has no \`about\`.`)
  const schema = options && z.toJSONSchema(options, { io: 'input', unrepresentable: 'any' })
  return { name, ...about, traits, options: optionsOf(schema ?? {}) }
}

function optionsOf({ properties = {} }: Schema, prefix = ''): OptionEntry[] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([key, schema]) =>
    schema.properties
      ? optionsOf(schema, `${prefix}${key}.`)
      : { name: prefix + key, type: typeOf(schema), default: schema.default },
  )
}

function typeOf(schema: Schema): string {
  if ('const' in schema) return String(schema.const)
  const choices = schema.enum?.map(String) ?? (schema.anyOf ?? schema.oneOf)?.map(typeOf)
  if (choices) return choices.join(' | ')
  if (schema.type === 'array') return `list of ${typeOf(Object(schema.items))}`
  return schema.format === 'uri' ? 'URL' : String(schema.type ?? 'any')
}
