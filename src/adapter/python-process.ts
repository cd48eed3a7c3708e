import { join } from 'node:path'
import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import { CallError, type FailureKind, UserError } from '../support/errors.ts'
import { packageRoot } from '../support/package.ts'
import { startChild } from './child.ts'
import { createStuckWatch } from './stuck-watch.ts'

const PREFIX = 'memtrial-bridge:'
const LOAD_ID = 0

export interface PythonProcessOptions {
  python: string
  file: string
  env?: Record<string, string | undefined>
  /** What to do about a failed import. */
  importCure: string
  onState(store: number, state: unknown): void
}

export interface PythonRequest {
  method: string
  store?: number
  args?: unknown[]
}

export interface PythonProcess {
  /** What the file declares, once it has been imported. */
  loaded: Promise<unknown>
  call(request: PythonRequest, signal?: AbortSignal): Promise<unknown>
  isAlive(): boolean
  stop(): Promise<void>
}

interface PythonError {
  summary: string
  traceback: string
  status: number | null
  headers: Record<string, string>
  kind: FailureKind
  isImportError: boolean
}

type Message =
  | { id: number; result?: unknown; error?: PythonError }
  | { store: number; state: unknown }
  | { began: number }

const BRIDGE = join(packageRoot, 'adapters', 'python', 'bridge.py')

/** Starts adapters/python/bridge.py. The process ends when its standard input closes. */
export function startPython(options: PythonProcessOptions): PythonProcess {
  const { python, file } = options
  const child = startChild({
    command: [python, '-u', BRIDGE, file],
    name: `${python}, running ${file},`,
    env: { PYTHONIOENCODING: 'utf-8:replace', PYTHONSAFEPATH: '', ...options.env },
    endsOn: 'input',
    showOutput: true,
    onMessage(line) {
      if (line.startsWith(PREFIX)) receive(JSON.parse(line.slice(PREFIX.length)))
      return line.startsWith(PREFIX)
    },
    cannotStart: (reason) => cannotStart(python, reason),
  })
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>()
  const watch = createStuckWatch()
  let lastId = LOAD_ID
  let death: Error | undefined

  function replyTo(id: number, signal?: AbortSignal): Promise<unknown> {
    const cancel = (): void => {
      send({ id, method: 'cancel' })
      pending.get(id)?.reject(signal?.reason)
      const stuckIn = watch.cancelled(id)
      if (stuckIn) giveUp(stuckIn)
    }
    signal?.addEventListener('abort', cancel)
    const reply = new Promise((resolve, reject) => pending.set(id, { resolve, reject }))
    child.keepAlive(true)
    return reply.finally(() => {
      signal?.removeEventListener('abort', cancel)
      pending.delete(id)
      child.keepAlive(pending.size > 0)
    })
  }

  /** Python cannot interrupt a blocked call, and a new process would have lost the stores. */
  function giveUp(method: string): void {
    death ??= new CallError(
      'fatal',
      `${file} is stuck in ${method}: that call passed its deadline, and the next could not start. ` +
        "Give the library's own calls a timeout, or raise MEMTRIAL_ADAPTER_TIMEOUT_MS, and run the same command again.",
    )
    child.kill()
  }

  function send(request: PythonRequest & { id: number }): void {
    child.send(JSON.stringify({ args: [], ...request }))
  }

  function receive(message: Message): void {
    if ('store' in message) options.onState(message.store, message.state)
    else if ('began' in message) watch.began(message.began)
    else {
      watch.ended(message.id)
      if (message.error) pending.get(message.id)?.reject(errorOf(message.error, options))
      else pending.get(message.id)?.resolve(message.result)
    }
  }

  child.ended.then((error) => {
    death ??= error
    for (const call of pending.values()) call.reject(death)
  })

  return {
    loaded: replyTo(LOAD_ID),
    isAlive: () => !death,
    async call(request, signal) {
      if (death) throw death
      const id = ++lastId
      watch.sent(id, request.method)
      send({ id, ...request })
      return replyTo(id, signal)
    },
    stop: child.stop,
  }
}

function cannotStart(python: string, reason: string): UserError {
  return new UserError(
    `Python could not be started as "${python}" (${reason}). ` +
      'Set MEMTRIAL_PYTHON to the path of an interpreter, version 3.9 or later.',
  )
}

function errorOf(error: PythonError, { importCure }: PythonProcessOptions): Error {
  const { summary, traceback, status, headers, kind, isImportError } = error
  // The first line is all that some reports show.
  const details = traceback === summary ? '' : `\n${traceback}`
  if (isImportError) return new UserError(`${summary}. ${importCure}${details}`)
  return new CallError(status ? kindOfStatus(status) : kind, summary + details, {
    status: status ?? undefined,
    retryAfterMs: retryAfterMs(new Headers(headers)),
  })
}
