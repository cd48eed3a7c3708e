import { setTimeout as sleep } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'

const GRACE_MS = 2000
const POLL_MS = 50
const WATCHING = Symbol.for('memtrial.watchdog')
// On Windows, Node puts its children in a job that ends with it.
const isNeeded = process.platform !== 'win32'

interface Descendant {
  pid: number
  /** In a process group of its own, so it may be watching for our end and tidying up. */
  isDetached: boolean
}

/** Gives a function that ends the processes started from now on, such as those an adapter left. */
export function trackDescendants(): () => Promise<void> {
  if (!isNeeded) return async () => {}
  const earlier = listDescendants().map(({ pid }) => pid)
  return () => end(listDescendants(earlier).map(({ pid }) => pid))
}

/** Politely, and after a moment by force. */
async function end(pids: number[]): Promise<void> {
  const endMs = performance.now() + GRACE_MS
  let alive = signalAll(pids, 'SIGTERM')
  while (alive.length > 0 && performance.now() < endMs) {
    await sleep(POLL_MS)
    alive = signalAll(alive, 0)
  }
  signalAll(alive, 'SIGKILL')
}

/**
 * Kills this process and its descendants once the given parent is gone. A thread keeps watch,
 * because an adapter may block the main one.
 */
export function endWithParent(parentPid: number): void {
  if (!isNeeded || process.pid === parentPid || WATCHING in process) return
  Object.assign(process, { [WATCHING]: true })
  // As source text, the thread needs no file of its own in either a checkout or a bundle.
  const settings = JSON.stringify({ parentPid, pollMs: POLL_MS, graceMs: GRACE_MS })
  const code = `(${keepWatch})(${settings}, ${listDescendants}, ${signalAll})`
  new Worker(code, { eval: true, execArgv: [], env: { PATH: process.env.PATH } }).unref()
}

// The functions below also run in that thread, so they use nothing from outside themselves.

function keepWatch(
  { parentPid, pollMs, graceMs }: Record<'parentPid' | 'pollMs' | 'graceMs', number>,
  list: typeof listDescendants,
  signal: typeof signalAll,
): void {
  setInterval(() => {
    if (process.ppid === parentPid) return
    try {
      const descendants = list()
      const pids = descendants.map(({ pid }) => String(pid))
      signal(
        descendants.filter(({ isDetached }) => !isDetached).map(({ pid }) => pid),
        'SIGTERM',
      )
      // This process must not wait for them: a new run may take its folder at once.
      const script = `sleep ${graceMs / 1000}; kill -9 "$@"`
      const { spawn } = process.getBuiltinModule('node:child_process')
      if (pids.length > 0) spawn('sh', ['-c', script, 'sh', ...pids], { stdio: 'ignore' })
    } finally {
      process.kill(process.pid, 'SIGKILL')
    }
  }, pollMs)
}

/** Gives the processes that were there to get the signal. */
function signalAll(pids: number[], signal: NodeJS.Signals | 0): number[] {
  return pids.filter((pid) => {
    try {
      return process.kill(pid, signal)
    } catch {
      return false
    }
  })
}

function listDescendants(spared: number[] = []): Descendant[] {
  const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs')
  const { spawnSync } = process.getBuiltinModule('node:child_process')

  // Slim containers have no ps.
  function fromProc(pid: string): string {
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
      return `${pid} ${stat.slice(stat.lastIndexOf(')') + ') S '.length)}`
    } catch {
      return ''
    }
  }
  function fromPs(): string[] {
    const { pid, stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' })
    return (stdout ?? '').split('\n').filter((line) => Number.parseInt(line, 10) !== pid)
  }

  const lines =
    process.platform === 'linux' ? readdirSync('/proc').filter(Number).map(fromProc) : fromPs()
  const table = lines.map((line) => {
    const [pid = 0, parent, group] = line.trim().split(/\s+/, 3).map(Number)
    return { pid, parent, group }
  })
  const ownGroup = table.find(({ pid }) => pid === process.pid)?.group
  const below = (ancestor: number): Descendant[] =>
    table
      .filter(({ pid, parent }) => parent === ancestor && !spared.includes(pid))
      .flatMap(({ pid, group }) => [{ pid, isDetached: group !== ownGroup }, ...below(pid)])
  return below(process.pid)
}
