import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { kindOfStatus, retryAfterMs } from '../calls/failure.ts'
import { CallError, codeOf, type FailureKind, messageOf, UserError } from '../support/errors.ts'
import { packageRoot } from '../support/package.ts'
import { createStuckWatch } from './stuck-watch.ts'

const PREFIX = 'memtrial-bridge:'
const LOAD_ID = 0
const KEPT_OUTPUT_LINES = 20
const DRAIN_MS = 500
const EXIT_TIMEOUT_MS = 15_000
const hasProcessGroups = process.platform !== 'win32'

export interface PythonProcessOptions {
  python: string
  file: string
  env?: Record<string, string | undefined>
  /** What to do about a failed import. */
  importCure: string
  onOutput(line: string): void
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
  const child = spawn(python, ['-u', BRIDGE, file], {
    // A group of its own keeps Ctrl-C away from it, and lets its children be ended with it.
    detached: hasProcessGroups,
    env: { ...process.env, PYTHONIOENCODING: 'utf-8:replace', PYTHONSAFEPATH: '', ...options.env },
  })
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>()
  const lastOutput: string[] = []
  const watch = createStuckWatch()
  let lastId = LOAD_ID
  let death: Error | undefined

  // An adapter that was never closed must not keep Node running.
  function holdNodeWhileBusy(): void {
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as Socket[]) {
      if (pending.size > 0) handle.ref()
      else handle.unref()
    }
  }

  function replyTo(id: number, signal?: AbortSignal): Promise<unknown> {
    const cancel = (): void => {
      send({ id, method: 'cancel' })
      pending.get(id)?.reject(signal?.reason)
      const stuckIn = watch.cancelled(id)
      if (stuckIn) giveUp(stuckIn)
    }
    signal?.addEventListener('abort', cancel)
    const reply = new Promise((resolve, reject) => pending.set(id, { resolve, reject }))
    holdNodeWhileBusy()
    return reply.finally(() => {
      signal?.removeEventListener('abort', cancel)
      pending.delete(id)
      holdNodeWhileBusy()
    })
  }

  /** Python cannot interrupt a blocked call, and a new process would have lost the stores. */
  function giveUp(method: string): void {
    death ??= new CallError(
      'fatal',
      `${file} is stuck in ${method}: that call passed its deadline, and the next could not start. ` +
        "Give the library's own calls a timeout, or raise MEMTRIAL_ADAPTER_TIMEOUT_MS, and run the same command again.",
    )
    kill()
  }

  function send(request: PythonRequest & { id: number }): void {
    child.stdin.write(`${JSON.stringify({ args: [], ...request })}\n`)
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

  function print(line: string): void {
    if (line === '') return
    if (lastOutput.push(line) > KEPT_OUTPUT_LINES) lastOutput.shift()
    options.onOutput(line)
  }

  function kill(): void {
    try {
      if (child.pid) process.kill(hasProcessGroups ? -child.pid : child.pid, 'SIGKILL')
    } catch {
      // Nothing is left of it.
    }
  }

  const closed = new Promise((resolve) => child.once('close', resolve))
  const ended = new Promise<Error>((resolve) => {
    child.on('error', (error) => resolve(cannotStart(python, error)))
    child.once('exit', async (code, signal) => {
      if (hasProcessGroups) kill()
      // Its last words may still be in the pipe.
      await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })])
      const how = signal ? `was ended by ${signal}` : `exited with code ${code}`
      const message = [`${python}, running ${file}, ${how}.`, ...lastOutput].join('\n')
      resolve(new CallError('fatal', message))
    })
  }).then((error) => {
    death ??= error
    for (const call of pending.values()) call.reject(death)
  })

  // A write fails only once the process has died, which `ended` reports.
  child.stdin.on('error', () => {})
  createInterface(child.stderr).on('line', print)
  createInterface(child.stdout).on('line', (line) => {
    if (line.startsWith(PREFIX)) receive(JSON.parse(line.slice(PREFIX.length)))
    else print(line)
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
    async stop() {
      child.stdin.end()
      const timer = setTimeout(kill, EXIT_TIMEOUT_MS)
      await ended
      clearTimeout(timer)
    },
  }
}

function cannotStart(python: string, error: Error): UserError {
  return new UserError(
    `Python could not be started as "${python}" (${codeOf(error) ?? messageOf(error)}). ` +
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
