import { spawn } from 'node:child_process'
import { CallError, UserError } from '../../src/kit.ts'

const KEPT_CHARACTERS = 100_000
const QUOTED_CHARACTERS = 1500

/** Ends its child when standard input closes, which happens however the run ends. */
const KEEPER = `
const child = require('node:child_process').spawn(process.execPath, process.argv.slice(1), {
  stdio: ['ignore', 'inherit', 'inherit'],
})
const stop = () => {
  child.kill()
  setTimeout(() => child.kill('SIGKILL'), 10000)
}
child.on('exit', (code) => process.exit(code ?? 1))
process.stdin.on('close', stop).resume()
process.on('SIGINT', stop).on('SIGTERM', stop)
`

export interface Launch {
  node: string
  cwd: string
  env: NodeJS.ProcessEnv
}

export interface Program {
  /** The exit code. It rejects if Node.js cannot be started. */
  exited: Promise<number | null>
  hasExited(): boolean
  /** The end of what it printed. */
  output(): string
  /** An error that quotes the output. */
  failure(what: string): Error
  stop(): Promise<void>
}

/** Starts OpenClaw's own Node.js with the arguments. */
export function startProgram({ node, cwd, env }: Launch, args: string[]): Program {
  const keeper = spawn(node, ['-e', KEEPER, '--', ...args], { cwd, env, windowsHide: true })
  let output = ''
  for (const stream of [keeper.stdout, keeper.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS)
    })
  }
  let hasExited = false
  const exited = new Promise<number | null>((resolve, reject) => {
    keeper.on('close', resolve)
    keeper.on('error', (error: NodeJS.ErrnoException) => {
      reject(
        new UserError(
          `Cannot run ${node} (${error.code}). Set OPENCLAW_NODE to the path of Node.js.`,
        ),
      )
    })
  })
  const ended = Promise.allSettled([exited]).then(() => {
    hasExited = true
  })
  return {
    exited,
    hasExited: () => hasExited,
    output: () => output,
    failure(what) {
      const message = `${what}:\n${output.slice(-QUOTED_CHARACTERS).trim()}`
      return /Node\.js .*required|nvm install/.test(output)
        ? new UserError(`${message}\nSet OPENCLAW_NODE to the path of such a Node.js.`)
        : new CallError('transient', message)
    },
    async stop() {
      keeper.stdin.destroy()
      await ended
    },
  }
}

/** Waits for a program that must succeed, and returns what it printed. */
export async function finish(program: Program, what: string, signal: AbortSignal): Promise<string> {
  signal.addEventListener('abort', program.stop)
  try {
    if (signal.aborted) await program.stop()
    if ((await program.exited) !== 0) throw program.failure(`${what} failed`)
    return program.output()
  } finally {
    signal.removeEventListener('abort', program.stop)
  }
}
