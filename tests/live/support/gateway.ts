import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { pythonEnv } from './install.ts'
import { run, scratchFolder } from './process.ts'
import { runSample } from './suite.ts'

const FOLDER = join(import.meta.dirname, '..', 'gateway')
const PRICE = { input: 1, output: 4 }
const MODELS = ['gpt-6-luna', 'text-embedding-3-small', 'scripted']

export const PRICED = {
  MEMTRIAL_PRICES: JSON.stringify(Object.fromEntries(MODELS.map((name) => [name, PRICE]))),
}

export const reworded = (text) => `${text} ${Math.random().toString(36).slice(2, 8)}`

/** The scripted server's own tally. */
export function usdOf(requests) {
  const costOf = ({ prompt_tokens = 0, completion_tokens = 0 } = {}) =>
    (prompt_tokens * PRICE.input + completion_tokens * PRICE.output) / 1e6
  return requests.reduce((sum, { usage }) => sum + costOf(usage), 0)
}

async function threeDaysLater(python) {
  const tools = await pythonEnv(`time-machine-${python ?? 'system'}`, ['time-machine==3.6.0'], {
    python,
  })
  const packages = await run(tools.python, ['-c', 'import site; print(site.getsitepackages()[0])'])
  return {
    NODE_OPTIONS: `--require=${JSON.stringify(join(FOLDER, 'later.cjs'))}`,
    PYTHONPATH: [FOLDER, packages.trim()].join(delimiter),
  }
}

/** A library's own ids are random, and replayed time is not kept. */
function comparable(records) {
  return records.map(({ timings: _timings, memories, ...rest }) => ({
    ...rest,
    memories: memories.map(({ id: _id, ...memory }) => memory),
  }))
}

/** Proves the gateway on a library. `setUp` gives it a model that never answers alike. */
export function describeGateway(name, setUp, { python } = {}) {
  test(`${name} is capped, counted and replayed by the gateway`, async () => {
    const system = await setUp()
    const { requests } = system.model
    system.model.addNoise()
    const scratch = scratchFolder()
    const sample = (settings, exitCode) =>
      runSample(name, { ...system, settings: { ...PRICED, ...settings } }, { scratch, exitCode })

    await sample({ MEMTRIAL_GATEWAY: 'off', MEMTRIAL_UNTIL: 'search' })
    const budget = usdOf(requests.splice(0)) / 2
    const capped = await sample({ MEMTRIAL_BUDGET: budget }, 2)
    const dearest = Math.max(...requests.map((request) => usdOf([request])))
    expect(capped.summary.problems[0]).toContain('MEMTRIAL_BUDGET')
    expect(usdOf(requests)).toBeLessThan(budget + dearest)
    expect(capped.summary.counts.errors).toBe(0)

    const first = await sample()
    const paid = requests.splice(0)
    const prompts = paid.flatMap(({ body }) => (body.messages ? JSON.stringify(body) : []))
    expect(first.folder).toBe(capped.folder)
    expect(new Set(prompts).size).toBe(prompts.length)
    // The random wording moves the cost a little, and paying twice would add a half.
    expect(usdOf(paid) / budget).toBeLessThan(2.2)
    expect(first.summary.cost.partial).toBe(false)
    expect(first.summary.cost.usd / usdOf(paid)).toBeCloseTo(1, 2)

    const later = await sample(await threeDaysLater(python))
    console.log(later.output.slice(later.output.indexOf("Backend's model") - 12))
    expect(later.folder).not.toBe(first.folder)
    expect(requests).toEqual([])
    expect(comparable(later.records)).toEqual(comparable(first.records))
    expect(later.summary.latency).toEqual({})

    const reranked = await sample({ MEMTRIAL_TOP_K: '3' })
    expect(reranked.records[0].memories).toHaveLength(3)
    expect(requests).toEqual([])
  })
}
