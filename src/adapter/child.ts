// The one way to start, watch and end a backend's process: Python's, an HTTP or an MCP server's.
import { spawn, spawnSync } from 'node:child_process'
import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { CallError, codeOf, isCallError, messageOf, UserError } from '../support/errors.ts'
import { learnSecrets, redact } from '../support/redact.ts'
import { safeLines } from '../support/terminal-text.ts'

const KEPT_OUTPUT_LINES = 20
const DRAIN_MS = 500
const EXIT_TIMEOUT_MS = 15_000
const ORPHAN_GRACE_SECONDS = 2
const hasProcessGroups = process.platform !== 'win32'

export interface ChildOptions {
  /** A program with its arguments, or a line for the shell. */
  command: string | string[]
  /** For error messages. By default, the command. */
  name?: string
  cwd?: string
  /** Added to this process's variables, which point at the model gateway. */
  env?: Record<string, string | undefined>
  /** What asks it to end: closing its standard input, or SIGTERM, which is the default. */
  endsOn?: 'input' | 'signal'
  /** Copies what it prints to standard error. Its last lines are in its error either way. */
  showOutput?: boolean
  /** Sees each line of standard output first, and says whether it was a message and not a print. */
  onMessage?(line: string): boolean
  /** The error for a program that does not exist or may not be run. */
  cannotStart?(reason: string): Error
}

export interface Child {
  send(line: string): void
  /** Once it is gone: the error that says how, with its last lines. It never rejects. */
  ended: Promise<Error>
  lastLines(): string[]
  /** For a `catch` around a call to it: throws its end in place of a broken connection. */
  explain(error: unknown): Promise<never>
  /** Whether it keeps Node running. An adapter that was never closed should not. */
  keepAlive(isNeeded: boolean): void
  kill(): void
  /** Asks it to end, and after 15 seconds forces it. Its own children end with it. */
  stop(): Promise<void>
}

/** Starts a process that never outlives this one. */
export function startChild(options: ChildOptions): Child {
  const { command, cwd, env, endsOn = 'signal' } = options
  const [program = '', ...args] = [command].flat()
  const name = options.name ?? `\`${[command].flat().join(' ')}\``
  learnSecrets(env)
  const child = spawn(program, args, {
    cwd,
    shell: typeof command === 'string',
    // A group of its own keeps Ctrl-C away from it, and lets its children be ended with it.
    detached: hasProcessGroups,
    windowsHide: true,
    env: { ...process.env, ...env },
  })
  const dismissGuard = guard(child.pid, endsOn)
  const lastLines: string[] = []
  let isStopping = false
  let isGone = false

  function print(line: string): void {
    if (line === '') return
    if (lastLines.push(line) > KEPT_OUTPUT_LINES) lastLines.shift()
    if (options.showOutput) process.stderr.write(`${safeLines(redact(line))}\n`)
  }

  function signal(name: NodeJS.Signals): void {
    if (!isGone && child.pid) signalTree(child.pid, name)
  }

  function keepAlive(isNeeded: boolean): void {
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as Socket[]) {
      if (isNeeded) handle.ref()
      else handle.unref()
    }
  }

  const closed = new Promise((resolve) => child.once('close', resolve))
  const closedWithin = (ms: number) => Promise.race([closed, sleep(ms, undefined, { ref: false })])
  const ended = new Promise<Error>((resolve) => {
    child.on('error', (error) => {
      const reason = codeOf(error) ?? messageOf(error)
      const problem = `${name} could not be started in ${cwd ?? process.cwd()} (${reason}).`
      resolve(options.cannotStart?.(reason) ?? new UserError(`${problem} Correct the command.`))
    })
    child.once('exit', async (code, signalName) => {
      // A shell or a launcher ends sooner than the server behind it.
      if (isStopping && endsOn === 'signal') await closedWithin(EXIT_TIMEOUT_MS)
      if (hasProcessGroups) signal('SIGKILL')
      isGone = true
      dismissGuard()
      // Its last words may still be in the pipe.
      await closedWithin(DRAIN_MS)
      const how = signalName ? `was ended by ${signalName}` : `exited with code ${code}`
      resolve(new CallError('fatal', [`${name} ${how}.`, ...lastLines].join('\n')))
    })
  })

  // A write fails only once the process has died, which `ended` reports.
  child.stdin.on('error', () => {})
  createInterface(child.stderr).on('line', print)
  createInterface(child.stdout).on('line', (line) => options.onMessage?.(line) || print(line))

  return {
    ended,
    keepAlive,
    send: (line) => void child.stdin.write(`${line}\n`),
    lastLines: () => [...lastLines],
    kill: () => signal('SIGKILL'),
    async explain(error) {
      const wasAnswered = isCallError(error) && error.status !== undefined
      throw wasAnswered ? error : await Promise.race([ended, sleep(2 * DRAIN_MS, error)])
    },
    async stop() {
      isStopping = true
      child.stdin.end()
      if (endsOn === 'signal') signal('SIGTERM')
      const timer = setTimeout(signal, EXIT_TIMEOUT_MS, 'SIGKILL')
      await ended
      clearTimeout(timer)
    },
  }
}

function signalTree(pid: number, signal: NodeJS.Signals): void {
  try {
    if (hasProcessGroups) process.kill(-pid, signal)
    else spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
  } catch {
    // Nothing is left of it.
  }
}

/**
 * No code of ours runs after `kill -9`, so a shell waits for its pipe from us to close, and then
 * ends the group. Windows ends Node's children by itself. Gives a function that ends the shell.
 */
function guard(group: number | undefined, endsOn: ChildOptions['endsOn']): () => void {
  if (!hasProcessGroups || !group) return () => {}
  const ask = endsOn === 'signal' ? `kill -TERM -${group};` : ''
  const script = `read _; ${ask} sleep ${ORPHAN_GRACE_SECONDS}; kill -KILL -${group}`
  const shell = spawn('/bin/sh', ['-c', script], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  shell.on('error', () => {})
  for (const handle of [shell, shell.stdin] as Socket[]) handle.unref()
  return () => shell.kill('SIGKILL')
}
