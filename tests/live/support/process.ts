import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export const ROOT = join(import.meta.dirname, '..', '..', '..')
export const LIVE = join(ROOT, '.live')

const TAIL_CHARACTERS = 6000
const POLL_MS = 250

const cleanups = []

/** Runs when the test file ends, latest first. */
export function atEnd(cleanup) {
  cleanups.push(cleanup)
}

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
}

/** An empty folder, removed when the test file ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'memtrial-live-'))
  atEnd(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }))
  return folder
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Runs a command to its end and returns its output. A failure quotes the output. */
export async function run(command, args, { env = {}, exitCode = 0, ...options } = {}) {
  const child = spawn(command, args, {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text
    })
  }
  const [code] = await once(child, 'close')
  if (code === exitCode) return output
  throw new Error(
    `${command} ${args.join(' ')} exited with ${code}:\n${output.slice(-TAIL_CHARACTERS)}`,
  )
}

/**
 * Starts a server and waits until `url` answers 2xx or `port` accepts. It gets an empty home
 * folder, logs to .live/logs/<name>.log, and is stopped with its children when the test file ends.
 */
export async function startServer(name, command, args, options) {
  const { url, port, env = {}, cwd = scratchFolder(), timeoutMs = 300_000, uid, gid } = options
  mkdirSync(join(LIVE, 'logs'), { recursive: true })
  const logFile = join(LIVE, 'logs', `${name}.log`)
  const log = openSync(logFile, 'w')
  const keeper = spawn(
    process.execPath,
    [join(import.meta.dirname, 'keeper.js'), JSON.stringify({ command, args, uid, gid })],
    {
      cwd,
      env: { ...process.env, HOME: cwd, USERPROFILE: cwd, ...env },
      stdio: ['pipe', log, log],
    },
  )
  closeSync(log)
  const exited = once(keeper, 'exit')
  const server = {
    log: () => readFileSync(logFile, 'utf8'),
    async stop() {
      keeper.stdin.destroy()
      await exited
    },
  }
  atEnd(server.stop)
  const deadlineMs = Date.now() + timeoutMs
  while (!(await (url ? answers(url) : accepts(port)))) {
    if (keeper.exitCode !== null || Date.now() > deadlineMs) {
      throw new Error(`${name} did not start:\n${server.log().slice(-TAIL_CHARACTERS)}`)
    }
    await sleep(POLL_MS)
  }
  return server
}

function answers(url) {
  return fetch(url, { signal: AbortSignal.timeout(10_000) }).then(
    (response) => response.ok,
    () => false,
  )
}

function accepts(port) {
  const socket = connect(port, '127.0.0.1')
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy())
}
