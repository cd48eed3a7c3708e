import { existsSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { version } from 'vitest/node'
import { locomoFile } from '../../support/fixtures.ts'
import { createProject } from '../../support/project.ts'

/** Logs its calls and starts a child that ignores SIGTERM. With BLOCK, a search never yields. */
const ADAPTER = `
import { spawn } from 'node:child_process'
import { appendFileSync, writeFileSync } from 'node:fs'
const child = spawn('sh', ['-c', 'trap "" TERM; exec sleep 120'], { stdio: 'ignore' })
const note = (line) => appendFileSync('calls', line + '\\n')
export default {
  name: 'untidy',
  open() {
    const memories = []
    writeFileSync('pids', JSON.stringify([process.pid, child.pid]))
    note('open')
    return {
      add: ({ turns }) => void memories.push(...turns.map(({ text }) => ({ text }))),
      search() {
        if (process.env.BLOCK) {
          writeFileSync('blocked', '')
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000)
        }
        return memories
      },
      clear: () => note('clear'),
      close: () => note('close'),
    }
  },
}
`

function setUp() {
  const project = createProject({
    options: { adapter: './untidy.js', dataset: 'data.json' },
    files: { 'untidy.js': ADAPTER, 'data.json': locomoFile(1) },
  })
  const survivors = () => JSON.parse(project.read('pids')).filter(isRunning)
  return Object.assign(project, {
    survivors,
    expectNothingLeft: () => expect.poll(survivors, { timeout: 20_000 }).toEqual([]),
    /** Vitest 5 kills the worker itself, before that can end its children. */
    async expectWorkerEnded() {
      const [, child] = JSON.parse(project.read('pids'))
      const left =
        Number.parseInt(version, 10) >= 5 ? survivors().filter((pid) => pid === child) : []
      for (const pid of left) process.kill(pid, 'SIGKILL')
      await expect.poll(survivors, { timeout: 20_000 }).toEqual([])
    },
    takeCalls() {
      const calls = project.read('calls').trim().split('\n')
      project.write('calls', '')
      return calls
    },
    async startBlocked() {
      const run = project.start(['run', 'benches/locomo'], { BLOCK: '1' })
      await vi.waitUntil(() => existsSync(project.path('blocked')), 90_000)
      expect(survivors()).toHaveLength(2)
      return run
    },
  })
}

function isRunning(pid) {
  try {
    process.kill(pid, 0)
    // A container may have no process that collects the dead.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

describe.skipIf(process.platform === 'win32')('nothing outlives', () => {
  test('a run, whose stores are closed whether cleared or kept, or memtrial clear', async () => {
    const project = setUp()
    expect((await project.vitest(['benches/locomo'])).code).toBe(0)
    expect(project.takeCalls()).toEqual(['open', 'clear', 'close'])
    await project.expectNothingLeft()

    await project.vitest(['benches/locomo'], { MEMTRIAL_STORES: 'keep' })
    expect(project.takeCalls()).toEqual(['open', 'close'])
    expect((await project.cli(['clear', project.lastRun().folder, '--yes'])).code).toBe(0)
    expect(project.takeCalls()).toEqual(['open', 'clear', 'close'])
    await project.expectNothingLeft()
  })

  test('memtrial check', async () => {
    const project = setUp()
    const { stdout } = await project.cli(['check', '--json'])
    expect(JSON.parse(stdout).adapter).toBe('untidy')
    const calls = project.takeCalls()
    const count = (method) => calls.filter((call) => call === method).length
    expect(count('close')).toBe(count('open'))
    await project.expectNothingLeft()
  })

  test('kill -9 of the main process', async () => {
    const project = setUp()
    ;(await project.startBlocked()).child.kill('SIGKILL')
    await project.expectWorkerEnded()
  })

  test('a second Ctrl-C, though the adapter blocks', async () => {
    const project = setUp()
    const run = await project.startBlocked()
    run.child.kill('SIGINT')
    await vi.waitUntil(() => run.output().includes('Ctrl-C again'), 30_000)
    await sleep(1100)
    run.child.kill('SIGINT')
    await project.expectWorkerEnded()
  })
})
