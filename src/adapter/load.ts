import { basename } from 'node:path'
import { adapterPath, isBuiltInAdapter } from '../config/adapters.ts'
import type { AdapterChoice } from '../config/schema.ts'
import type { Adapter, Traits } from '../contract/adapter.ts'
import { isCallError, isUserError, messageOf, UserError } from '../support/errors.ts'
import { type ImportModule, importFile } from '../support/package.ts'
import { learnSecrets } from '../support/redact.ts'
import type { About, Downloads } from './define.ts'
import { pythonAdapter } from './python.ts'

export interface LoadAdapterOptions extends Downloads {
  root: string
  /** The interpreter for a `.py` adapter. */
  python?: string
  /** For a user's file. */
  importModule?: ImportModule
}

/** Makes the adapter that a built-in name or a user's file stands for. */
export async function loadAdapter(
  { name, options = {} }: AdapterChoice,
  { root, python, cache, offline, importModule = importFile }: LoadAdapterOptions,
): Promise<Adapter> {
  const file = adapterPath(name, root)
  // Built-in adapters that start Python themselves read the variable.
  if (python) process.env.MEMTRIAL_PYTHON = python
  if (file.endsWith('.py')) {
    return { ...(await pythonAdapter({ file, options, python })), name: basename(file, '.py') }
  }
  const adapter = await explainingFailure(name, async () => {
    const exported = await importAdapter(name, file, importModule)
    return typeof exported === 'function' ? exported(options, { cache, offline }) : exported
  })
  // The adapter may have loaded variables of its own.
  learnSecrets(process.env)
  return checkShape(adapter, name)
}

async function importAdapter(
  name: string,
  file: string,
  importModule: ImportModule,
): Promise<unknown> {
  return (await (isBuiltInAdapter(name) ? importFile : importModule)(file)).default
}

async function explainingFailure(name: string, load: () => Promise<unknown>): Promise<unknown> {
  try {
    return await load()
  } catch (error) {
    if (isUserError(error) || isCallError(error)) throw error
    const place = error instanceof Error ? /\n\s+(at .*)/.exec(error.stack ?? '')?.[1] : undefined
    throw new UserError(
      `The adapter ${name} failed to load: ${messageOf(error)}\n${place ?? ''}`.trim(),
      { cause: error },
    )
  }
}

/** The traits that an adapter declares without being started, which may need a key or a server. */
export async function declaredTraits(
  name: string,
  root: string,
  importModule = importFile,
): Promise<Traits> {
  return (await declarationOf(name, root, importModule)).traits ?? {}
}

/** The environment variables that an adapter says it reads. */
export async function declaredVariables(
  name: string,
  root: string,
  importModule = importFile,
): Promise<string[]> {
  return Object.keys((await declarationOf(name, root, importModule)).about?.env ?? {})
}

async function declarationOf(
  name: string,
  root: string,
  importModule: ImportModule,
): Promise<{ traits?: Traits; about?: About }> {
  const file = adapterPath(name, root)
  if (file.endsWith('.py')) return {}
  const exported = Object(
    await explainingFailure(name, () => importAdapter(name, file, importModule)),
  )
  return exported.definition ?? exported
}

function checkShape(value: unknown, name: string): Adapter {
  const adapter = Object(value) as Adapter
  if (typeof adapter.open !== 'function' || typeof adapter.name !== 'string') {
    throw new UserError(
      `${name} must have an adapter as its default export, or a function that returns one: ` +
        "export default { name: 'mine', open(scope) { return { add(session) {}, search(query) {} } } }",
    )
  }
  if (adapter.traits?.reference && !isBuiltInAdapter(name)) {
    throw new UserError(
      `${name} has the trait "reference", which is for built-in reference points. Remove it.`,
    )
  }
  return adapter
}
