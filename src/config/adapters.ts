import { existsSync } from 'node:fs'
import { basename, extname, resolve } from 'node:path'
import { UserError } from '../support/errors.ts'
import { builtInAdapterNames, builtInAdapterPath } from '../support/package.ts'
import { suggest } from '../support/parse-options.ts'
import type { AdapterChoice, Settings } from './schema.ts'

// A setting's default, which the core knows nothing else about.
const DEFAULT_ADAPTER = 'bm25'
const ADAPTER_FILE = /\.(?:[cm]?[jt]s|py)$/
const SERVER_URL = /^https?:\/\//i

export type AdapterEntry = Required<AdapterChoice>

/** The adapters to run, each with a label of its own. */
export function adapterEntries(
  settings: Pick<Settings, 'adapter' | 'adapterOptions'>,
): AdapterEntry[] {
  const entries = (settings.adapter ?? [{ name: DEFAULT_ADAPTER }]).map(
    ({ name, label, options }) => ({
      name: SERVER_URL.test(name) ? 'http' : name,
      label: label ?? defaultLabel(name),
      options: {
        ...options,
        ...settings.adapterOptions,
        ...(SERVER_URL.test(name) && { url: name }),
      },
    }),
  )
  const twice = entries.find(
    ({ label }, index) => entries.findIndex((entry) => entry.label === label) < index,
  )
  if (twice) {
    throw new UserError(
      `Two adapters are both labelled "${twice.label}". Give each its own label in the config: ` +
        `adapter: [{ name: '${twice.name}', label: 'a' }, { name: '${twice.name}', label: 'b' }].`,
    )
  }
  return entries
}

/** The config's entry that a bare name is the label of, or else the choice itself. */
export function findLabelled(choice: AdapterChoice, configured: AdapterChoice[]): AdapterChoice {
  if (choice.label || choice.options) return choice
  const isMeant = ({ name, label }: AdapterChoice): boolean =>
    label
      ? label === choice.name
      : !isBuiltInAdapter(choice.name) && defaultLabel(name) === choice.name
  return configured.find(isMeant) ?? choice
}

function defaultLabel(name: string): string {
  if (!SERVER_URL.test(name)) return basename(name, extname(name))
  // It names a folder, and must not show a password or a query.
  const place = name.replace(SERVER_URL, '').replace(/^.*@|[?#].*$/g, '')
  return place.match(/[\w.]+/g)?.join('-') ?? 'http'
}

export function isBuiltInAdapter(name: string): boolean {
  return builtInAdapterNames().includes(name)
}

/** The file behind a built-in name or a user's path. */
export function adapterPath(name: string, root: string): string {
  if (isBuiltInAdapter(name)) return builtInAdapterPath(name)
  if (!ADAPTER_FILE.test(name)) {
    throw new UserError(
      `There is no adapter "${name}". ${suggest(name, builtInAdapterNames())} ` +
        '`memtrial adapters` lists them; your own is a path ending in .ts, .js, .mjs or .py, ' +
        'or a URL that starts with http:// or https://.',
    )
  }
  const path = resolve(root, name)
  if (existsSync(path)) return path
  throw new UserError(
    `The adapter file ${path} does not exist. Correct MEMTRIAL_ADAPTER; paths start at ${root}.`,
  )
}
