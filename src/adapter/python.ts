import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { z } from 'zod'
import type { Adapter, Call, ScopeState, Session, Store } from '../contract/adapter.ts'
import { isUserError, messageOf, UserError } from '../support/errors.ts'
import { parseOptions } from '../support/parse-options.ts'
import { learnSecrets } from '../support/redact.ts'
import { traitsSchema } from './define.ts'
import { type PythonProcess, startPython } from './python-process.ts'
import { optionOrEnv } from './require.ts'

const STATE_KEY = 'python'
const isWindows = process.platform === 'win32'

export interface PythonAdapterOptions {
  /** A Python file with a class `Store`. */
  file: string
  /** The second argument of `Store`. */
  options?: unknown
  /** The interpreter. By default MEMTRIAL_PYTHON, the project's `.venv`, or the one on the path. */
  python?: string
  /** The pip requirements to suggest when an import fails. */
  install?: string | string[]
  /** More environment variables, for libraries that read them on import. */
  env?: Record<string, string | undefined>
  /** Changes each session before it is added, such as to write the date into the text. */
  render?(session: Session): Session
}

const declarationSchema = z.object({
  methods: z.array(z.string()),
  traits: z.unknown(),
  version: z.string().nullable(),
  sources: z.array(z.string()),
})

/** Runs a Python class as an adapter, in one child process that all its stores share. */
export async function pythonAdapter(given: PythonAdapterOptions): Promise<Adapter> {
  const { options = {}, install = [], env, render = (session) => session } = given
  const file = resolve(given.file)
  const python = optionOrEnv(given.python, 'MEMTRIAL_PYTHON') ?? defaultPython()
  learnSecrets(process.env, env, options)
  const states = new Map<number, ScopeState>()
  const bridge = startPython({
    python,
    file,
    env,
    importCure: importCure(python, [install].flat()),
    onState: (store, state) => states.get(store)?.set(STATE_KEY, state),
  })
  const { methods, traits, version, sources } = await readDeclaration(bridge, file)

  let opened = 0

  return {
    name: basename(file, '.py'),
    version: version ?? undefined,
    traits,
    sources,
    async open({ state, ...scope }, { signal }) {
      const store = ++opened
      const invoke = async (method: string, args: unknown[], call: Call): Promise<unknown> =>
        withoutNulls(await bridge.call({ method, store, args }, call.signal))
      states.set(store, state)
      await invoke('open', [{ ...scope, state: state.get(STATE_KEY) ?? {} }, options], { signal })
      const entries = methods.map((method) => [
        method,
        (...args: unknown[]) => {
          const call = args.pop() as Call
          return invoke(method, method === 'add' ? [render(args[0] as Session)] : args, call)
        },
      ])
      async function close(call: Call): Promise<void> {
        try {
          if (methods.includes('close') && bridge.isAlive()) await invoke('close', [], call)
        } finally {
          states.delete(store)
          // Python lets go of the store, so that memory follows the scenarios in flight.
          bridge.call({ method: 'release', store }).catch(() => {})
        }
      }
      return { ...Object.fromEntries(entries), close } as Store
    },
    async close({ signal }) {
      try {
        if (bridge.isAlive()) await bridge.call({ method: 'end' }, signal)
      } finally {
        await bridge.stop()
      }
    },
  }
}

function defaultPython(): string {
  const own = resolve('.venv', isWindows ? 'Scripts/python.exe' : 'bin/python')
  if (!process.env.VIRTUAL_ENV && existsSync(own)) return own
  return isWindows ? 'python' : 'python3'
}

function importCure(python: string, requirements: string[]): string {
  const command = `${python} -m pip install ${requirements.map((name) => `"${name}"`).join(' ')}`
  const cure = requirements.length > 0 ? `Run: ${command}` : `Install it for ${python}`
  return `${cure}, or set MEMTRIAL_PYTHON to an interpreter that has it.`
}

async function readDeclaration(bridge: PythonProcess, file: string) {
  try {
    const { methods, traits, ...rest } = declarationSchema.parse(await bridge.loaded)
    if (!methods.includes('add') || !methods.includes('search')) {
      throw new UserError(
        `${file} must define a class Store with __init__(self, scope, options), ` +
          'add(self, session) and search(self, query).',
      )
    }
    return { ...rest, methods, traits: parseOptions(traitsSchema, traits, `the traits of ${file}`) }
  } catch (error) {
    await bridge.stop()
    if (isUserError(error)) throw error
    throw new UserError(`The adapter ${file} failed to load: ${messageOf(error)}`, { cause: error })
  }
}

/** `None` in a dict means the same as leaving the key out. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls)
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).filter(([, item]) => item !== null)
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]))
}
