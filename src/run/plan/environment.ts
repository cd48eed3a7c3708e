import { declaredVariables, type LoadAdapterOptions } from '../../adapter/load.ts'
import type { AdapterEntry } from '../../config/adapters.ts'
import type { Settings } from '../../config/schema.ts'
import { readEnvFile } from '../../config/variables.ts'
import { hashOf } from '../../support/hash.ts'
import { redactSettings } from '../../support/redact.ts'

// The harness's own variables count by what they set.
const NOT_THE_ADAPTERS = /^(?:MEMTRIAL|OPENAI|ANSWER|EVAL|HF)_|_PROXY$/i
const PLAIN_WORD = /^[a-z_]{1,16}$/i

/** What may steer an adapter beside its recorded options. A new key or password is no change. */
export async function hashEnvironment(
  entry: AdapterEntry,
  settings: Settings,
  importModule: LoadAdapterOptions['importModule'],
): Promise<string> {
  const names = [
    ...Object.keys(readEnvFile(settings.root, settings.envFile)),
    ...(await declaredVariables(entry.name, settings.root, importModule)),
  ].filter((name) => process.env[name] && !NOT_THE_ADAPTERS.test(name))
  const variables = Object.fromEntries(names.map((name) => [name, process.env[name]]))
  // The manifest hides an option such as `sortKey: 'date'` for its name's sake.
  const words = Object.entries(entry.options).filter(
    ([name, value]) => /key$/i.test(name) && PLAIN_WORD.test(String(value)),
  )
  return hashOf([redactSettings(variables), words])
}
