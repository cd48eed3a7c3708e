import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { checkAdapter } from '../../src/adapter/conformance/check.ts'
import { newScope } from '../../src/adapter/conformance/driver.ts'
import { pythonAdapter } from '../../src/adapter/python.ts'
import { ROOT, run, scratchFolder } from './support/process.ts'
import { runSample } from './support/suite.ts'

const python = process.env.LIVE_PYTHON
const call = { signal: new AbortController().signal }
const CLI = join(ROOT, 'bin', 'memtrial.js')

/** The example of the manual, so that it cannot go stale. */
const EXAMPLE = /```python\n(.*?)```/s.exec(
  readFileSync(join(ROOT, 'docs/writing-adapters.md'), 'utf8'),
)[1]

function write(source, name = 'my_memory.py', folder = scratchFolder()) {
  writeFileSync(join(folder, name), source)
  return join(folder, name)
}

/** A store whose `search` has the given lines. */
function searching(lines, { top = '', isAsync = false } = {}) {
  return `
import asyncio, os, sys, time
${top}
class Store:
    def __init__(self, scope, options):
        self.scope, self.options = scope, options
    def add(self, session):
        return object()
    ${isAsync ? 'async ' : ''}def search(self, query):
${lines.map((line) => `        ${line}`).join('\n')}
`
}

async function start(source, options = {}) {
  const adapter = await pythonAdapter({ file: write(source), python, ...options })
  onTestFinished(() => adapter.close(call))
  const open = async (scope = newScope(0)) => {
    const store = await adapter.open(scope, call)
    const search = (text = '', signal = call.signal) => store.search({ text, topK: 1 }, { signal })
    return { store, search }
  }
  return { adapter, open, ...(await open()) }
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

const expectGone = (pids) =>
  vi.waitFor(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 })

describe('the example of the manual', () => {
  const asAsync = EXAMPLE.replace(/def (add|search|clear)/g, 'async def $1')

  test.each([
    ['sync', EXAMPLE],
    ['async', asAsync],
  ])('conforms when %s', async (_, source) => {
    const results = await checkAdapter((await start(source)).adapter)
    const names = (wanted) => results.filter(({ status }) => status === wanted).map((r) => r.name)
    expect(names('failed')).toEqual([])
    expect(names('passed')).toEqual(expect.arrayContaining(['dates survive', 'clear clears']))
    // No outage can be staged inside Python, and that must not count as a pass.
    expect(names('skipped')).toContain('failures surface')
  })

  test('passes memtrial check', async () => {
    const output = await run(process.execPath, [CLI, 'check', write(EXAMPLE), '--json'])
    expect(JSON.parse(output)).toMatchObject({ adapter: 'my_memory', passed: true })
  })

  test('runs the LoCoMo sample', async () => {
    const { summary } = await runSample(write(EXAMPLE), {})
    expect(summary).toMatchObject({ complete: true, counts: { errors: 0 } })
    expect(summary.metrics.evidenceRecall.value).toBeGreaterThan(0.3)
  })
})

describe('values', () => {
  test('any text survives the round trip, in any locale', async () => {
    const env = { LC_ALL: 'C', PYTHONUTF8: '0', PYTHONCOERCECLOCALE: '0' }
    const { search } = await start(searching(['return [{"text": query["text"]}]']), { env })
    const text = `é 猫 😀 \u2028\r\n\0 \ud800 ${'x'.repeat(3_000_000)}`
    expect((await search(text))[0].text === text).toBe(true)
  })

  test('None, dates and generators become plain values', async () => {
    const hit = '{"text": "a", "score": None, "time": datetime(2023, 5, 8, tzinfo=timezone.utc)}'
    const top = 'from datetime import datetime, timezone'
    const { search, store } = await start(searching([`yield ${hit}`], { top }))
    expect(await search()).toEqual([{ text: 'a', time: '2023-05-08T00:00:00+00:00' }])
    expect(Object.keys(store)).toEqual(['add', 'search', 'close'])
    await store.add({ id: 's', turns: [] }, call)
  })

  test('options and the scope arrive, and state is saved before a crash', async () => {
    const lines = [
      'if query["text"]: self.scope["state"].set("id", query["text"]); os._exit(1)',
      'return [{"text": self.options["tag"] + self.scope["id"] + self.scope["state"].get("id")}]',
    ]
    const scope = newScope(0)
    const first = await (await start(searching(lines))).open(scope)
    await expect(first.search('7')).rejects.toThrow('exited with code 1')
    const second = await (await start(searching(lines), { options: { tag: '#' } })).open(scope)
    expect(await second.search()).toEqual([{ text: `#${scope.id}7` }])
  })

  test('prints go to stderr without secrets, and input is empty', async () => {
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
    onTestFinished(() => stderr.mockRestore())
    const lines = [
      'os.write(1, b"{not json")',
      'print(self.options)',
      'return [{"text": sys.stdin.read()}]',
    ]
    const source = searching(lines, { top: 'print("loading")' })
    const { search } = await start(source, { options: { apiKey: 'very-secret-key' } })
    expect(await search()).toEqual([{ text: '' }])
    await vi.waitFor(() =>
      expect(stderr.mock.calls.join('')).toBe("loading\n{not json{'apiKey': '[redacted]'}\n"),
    )
  })

  test('a file imports its neighbours', async () => {
    const folder = scratchFolder()
    write('TEXT = "next door"', 'helper.py', folder)
    const source = searching(['return [{"text": helper.TEXT}]'], { top: 'import helper' })
    const { search } = await start('', { file: write(source, 'queue.py', folder) })
    expect(await search()).toEqual([{ text: 'next door' }])
  })
})

describe('failures', () => {
  test('a traceback starts at the adapter, and the process lives on', async () => {
    const { search } = await start(searching(['return {"known": []}[query["text"]]']))
    const error = await search('other').catch((failure) => failure)
    expect(error.kind).toBe('permanent')
    expect(error.message).toMatch(/^KeyError: 'other'\nTraceback.*\n.*my_memory.py", line 10/)
    expect(await search('known')).toEqual([])
  })

  test.each([
    ['raise Refused(401)', { kind: 'fatal' }],
    ['raise Refused(429)', { kind: 'rate-limit' }],
    ['raise ConnectionError("down")', { kind: 'transient' }],
    ['raise type("Stop", (Exception,), {"kind": "fatal"})()', { kind: 'fatal' }],
    ['sys.exit(3)', { message: expect.stringContaining('SystemExit: 3') }],
    ['return [object()]', { message: expect.stringContaining('cannot be sent as JSON') }],
    ['return [{"score": float("nan")}]', { message: expect.stringContaining('Out of range') }],
  ])('%s', async (line, expected) => {
    const top = 'class Refused(Exception):\n    status_code = property(lambda self: self.args[0])'
    const { search } = await start(searching([line], { top }))
    await expect(search()).rejects.toMatchObject(expected)
  })

  test("a client's error gives its pause", async () => {
    const top = 'from email.message import Message\nfrom urllib.error import HTTPError'
    const lines = [
      'head = Message()',
      'head["Retry-After"] = "7"',
      'raise HTTPError("", 429, "", head, None)',
    ]
    const { search } = await start(searching(lines, { top }))
    await expect(search()).rejects.toMatchObject({ kind: 'rate-limit', retryAfterMs: 7000 })
  })

  test.each([
    ['sleeps', 'time.sleep(300)', false],
    ['blocks the event loop', 'time.sleep(300)', true],
    ['never lets go of the interpreter', 'sum(range(10**14))', false],
  ])('a call that %s ends the process at the second deadline', async (_, line, isAsync) => {
    const { search } = await start(searching([line], { isAsync }))
    for (const _ of [1, 2]) await expect(search('', AbortSignal.timeout(1000))).rejects.toThrow()
    await expect(search()).rejects.toMatchObject({
      kind: 'fatal',
      message: expect.stringContaining('is stuck in search'),
    })
  })

  test('a call that is only late does not', async () => {
    const { search } = await start(searching(['time.sleep(float(query["text"]))', 'return []']))
    await expect(search('1.5', AbortSignal.timeout(1000))).rejects.toThrow()
    expect(await search('0', AbortSignal.timeout(20_000))).toEqual([])
  })

  test('a dead process fails this call and every later one, with its last words', async () => {
    const { search } = await start(searching(['print("out of luck")', 'os._exit(9)']))
    const death = { kind: 'fatal', message: expect.stringMatching(/code 9.\nout of luck/) }
    await expect(search()).rejects.toMatchObject(death)
    await expect(search()).rejects.toMatchObject(death)
  })

  test.each([
    ['def (', {}, /failed to load: SyntaxError.*line 1/s],
    ['import absent_lib', { install: 'absent==1' }, /absent_lib.*-m pip install "absent==1"/],
    ['class Memory: pass', {}, /must define a class Store/],
    [`${searching(['pass'])}    traits = {"maxTopk": 5}`, {}, /Did you mean "maxTopK"/],
    ['', { python: 'no-such-python' }, /no-such-python.*MEMTRIAL_PYTHON/],
  ])('a bad start names its cure (%#)', async (source, options, message) => {
    await expect(start(source, options)).rejects.toMatchObject({
      name: 'MemtrialError',
      message: expect.stringMatching(message),
    })
  })
})

describe('concurrency', () => {
  test('sync code stays on the thread that imported it', async () => {
    const top = 'import sqlite3\ndb = sqlite3.connect(":memory:")'
    const lines = ['return asyncio.run(asyncio.sleep(0, db.execute("select 1").fetchall()))']
    const { adapter, search } = await start(searching(lines, { top }))
    expect(await search()).toEqual([[1]])
    expect(adapter.traits.concurrency).toBe(1)
  })

  test('a declared concurrency lets sync stores overlap', async () => {
    const top = 'import threading\nboth = threading.Barrier(2)'
    const source = `${searching(['return [both.wait(20)]'], { top })}    traits = {"concurrency": 2}`
    const { search, open } = await start(source)
    const other = await open()
    expect((await Promise.all([search(), other.search()])).flat().sort()).toEqual([0, 1])
  })

  test('async calls overlap, and one is cancelled at its deadline', async () => {
    const lines = [
      'if not query["text"]: return list(log)',
      'try: log.append("began"); await asyncio.sleep(60)',
      'finally: log.append("cancelled")',
    ]
    const { search } = await start(searching(lines, { top: 'log = []', isAsync: true }))
    const deadline = new AbortController()
    const slow = search('slow', deadline.signal)
    await vi.waitFor(async () => expect(await search()).toEqual(['began']))
    deadline.abort(new Error('too late'))
    await expect(slow).rejects.toThrow('too late')
    await vi.waitFor(async () => expect(await search()).toEqual(['began', 'cancelled']))
  })
})

describe.skipIf(process.platform === 'win32')('lifetime', () => {
  const top = `
import subprocess, threading
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
threading.Thread(target=time.sleep, args=(float(os.environ.get("LINGER_S", 0)),)).start()
def close():
    open(__file__ + ".closed", "w").close()
`
  const lines = ['time.sleep(float(query["text"]))', 'return [os.getpid(), child.pid]']

  test('Ctrl-C lets a call finish, and close ends the process and its children', async () => {
    const file = write(searching(lines, { top }))
    const { adapter, search } = await start('', { file })
    const pids = await search('0')
    const inFlight = search('0.3')
    process.kill(pids[0], 'SIGINT')
    expect(await inFlight).toEqual(pids)
    await adapter.close(call)
    expect(existsSync(`${file}.closed`)).toBe(true)
    await expectGone(pids)
  })

  test("a store's close is called, and not the file's", async () => {
    const method = '    def close(self):\n        open(__file__ + ".store", "w").close()\n'
    const file = write(searching(lines, { top }) + method)
    await (await start('', { file })).store.close(call)
    expect([existsSync(`${file}.store`), existsSync(`${file}.closed`)]).toEqual([true, false])
  })

  /** Starts a Node process that opens a store, prints the Python pids and then runs `rest`. */
  async function startParent(rest) {
    const options = { file: write(searching(lines, { top })), python, env: { LINGER_S: '60' } }
    const script = `
      import { createJiti } from 'jiti'
      const { pythonAdapter } = await createJiti(import.meta.url).import('./src/adapter/python.ts')
      const adapter = await pythonAdapter(${JSON.stringify(options)})
      const store = await adapter.open({ state: new Map() }, {})
      console.log(JSON.stringify(await store.search({ text: '0' }, {})))
      ${rest}`
    const parent = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT })
    return { parent, pids: JSON.parse(await once(parent.stdout, 'data')) }
  }

  test('nothing outlives a kill -9, even in the middle of a call', async () => {
    const { parent, pids } = await startParent("await store.search({ text: '60' }, {})")
    expect(pids.filter(isRunning)).toEqual(pids)
    parent.kill('SIGKILL')
    await expectGone(pids)
  })

  test('an adapter that is never closed does not keep Node running', async () => {
    const { parent, pids } = await startParent('')
    await expectGone([parent.pid, ...pids])
  })
})
