import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { checkAdapter } from '../../../src/adapter/conformance/check.ts'
import { newScope, openDriver } from '../../../src/adapter/conformance/driver.ts'
import { ROOT, run, scratchFolder } from './process.ts'

const VITEST = join(ROOT, 'node_modules', 'vitest', 'vitest.mjs')

/**
 * Proves a built-in adapter against the real system: conformance, then the LoCoMo sample.
 *
 * `setUp` installs and starts the system, and returns `{ options, env, check, settings }`: the
 * adapter's options, its variables, the options of `checkAdapter` and more MEMTRIAL_ variables for
 * the sample run. Text after a space in `title` names a variant: 'lancedb hybrid'.
 */
export function describeLive(title, setUp, { sample = true } = {}) {
  const [name] = title.split(' ')
  describe(title, () => {
    let system = {}

    beforeAll(async () => {
      system = await setUp()
    })

    test('passes the conformance suite', async () => {
      const adapter = await createAdapter(name, system)
      const results = await checkAdapter(adapter, { pollMs: 250, ...system.check })
      for (const result of results.filter(({ status }) => status === 'skipped')) {
        console.log(`${title}: skipped "${result.name}": ${result.detail}`)
      }
      expect(results.filter(({ status }) => status === 'failed')).toEqual([])
    })

    if (!sample) return

    test('runs the LoCoMo sample', async () => {
      const { summary, records } = await runSample(name, system)
      expect(summary).toMatchObject({ complete: true, counts: { errors: 0 } })
      const withHits = records.filter(({ memories }) => memories?.length > 0)
      expect(withHits.length).toBeGreaterThan(records.length / 2)
    })
  })
}

/** What benchmarks hold and the conformance story does not: no date, no turns, query syntax. */
export function describeOddInput(name, setUp) {
  test(`${name} takes odd sessions and questions`, async () => {
    const probe = await openStore(name, await setUp())
    await probe.say()
    expect(await probe.search('Anything?')).toEqual([])
    await probe.say('', `It's "100%" {sure} \\ 猫 😀`, 'word '.repeat(4000), 'We adopted a puppy.')
    for (const question of ['"adopted a puppy', "puppy AND (it's OR -x*) {y}: @z|", 'puppy?']) {
      expect((await probe.search(question, 50)).length).toBeLessThanOrEqual(50)
    }
    await probe.search('?')
    const hit = (await probe.search('adopted puppy')).find(({ text }) => text.includes('puppy'))
    expect(hit).toBeDefined()
    expect(hit.time).toBeUndefined()
  })
}

/** One store of a built-in adapter. `say` adds an undated session with a turn for each text. */
export async function openStore(name, system) {
  const timing = { readyTimeoutMs: 300_000, pollMs: 250, settleMs: 0 }
  const probe = await openDriver(await createAdapter(name, system), newScope(0), timing)
  let sessions = 0
  const say = (...texts) => {
    const id = `s${sessions++}`
    const turns = texts.map((text, index) => ({ id: `${id}t${index}`, role: 'user', text }))
    return probe.ingest({ session: { id, turns } })
  }
  return { ...probe, say }
}

/** A built-in adapter in this process. It is closed, and `env` is undone, when the test ends. */
export async function createAdapter(name, { options = {}, env = {} }) {
  for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { default: create } = await import(join(ROOT, 'adapters', `${name}.ts`))
  const downloads = { cache: env.MEMTRIAL_CACHE, offline: process.env.MEMTRIAL_OFFLINE === '1' }
  const adapter = await create(options, downloads)
  onTestFinished(() => adapter.close?.({ signal: AbortSignal.timeout(60_000) }))
  return adapter
}

/** Runs `memtrial check` as a user would. It throws unless the command passes. */
export function runCheck(name, { options = {}, env = {} }) {
  const settings = { MEMTRIAL_ADAPTER: name, MEMTRIAL_ADAPTER_OPTIONS: JSON.stringify(options) }
  return run(process.execPath, [join(ROOT, 'bin', 'memtrial.js'), 'check'], {
    cwd: scratchFolder(),
    env: { ...settings, ...env },
  })
}

/**
 * Runs the LoCoMo sample through a real Vitest, as a user would, and reads the run folder.
 * Runs with one `scratch` folder share their results and their cache.
 */
export async function runSample(name, system, { scratch = scratchFolder(), exitCode } = {}) {
  const { options = {}, env = {}, settings = {} } = system
  writeFileSync(join(scratch, 'empty.env'), '')
  const output = await run(process.execPath, [VITEST, 'run', 'benches/locomo'], {
    exitCode,
    env: {
      MEMTRIAL_ADAPTER: name,
      MEMTRIAL_ADAPTER_OPTIONS: JSON.stringify(options),
      MEMTRIAL_SPLIT: 'sample',
      MEMTRIAL_JUDGE: 'lexical',
      MEMTRIAL_ENV_FILE: join(scratch, 'empty.env'),
      MEMTRIAL_OUT: join(scratch, 'results'),
      MEMTRIAL_CACHE: join(scratch, 'cache'),
      ...env,
      ...settings,
    },
  })
  const runs = join(scratch, 'results', 'locomo')
  // By the files' clock, since a run's own may have been moved.
  const endOf = (path) => statSync(join(path, 'summary.json')).mtimeMs
  const [folder] = readdirSync(runs)
    .filter((entry) => !entry.includes('.'))
    .map((entry) => join(runs, entry))
    .sort((a, b) => endOf(b) - endOf(a))
  const read = (file) => readFileSync(join(folder, file), 'utf8')
  const records = read('records.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { folder, output, records, summary: JSON.parse(read('summary.json')) }
}
