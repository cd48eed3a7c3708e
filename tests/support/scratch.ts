import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { judgeOf } from '../../src/benchmark/prompts.ts'
import { createFileSource } from '../../src/data/files.ts'

export const SEEDED = { seed: 20_240_315, numRuns: 150 }

/** A folder that lasts for the current test. */
export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'memtrial-data-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  function write(name, content) {
    const path = join(root, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  return { root, cacheDir: join(root, 'cache'), write }
}

export function scratchFile(content, name = 'data.json') {
  return scratch().write(name, content)
}

export function samplePath(...parts) {
  return join(import.meta.dirname, '..', '..', 'datasets', 'samples', ...parts)
}

/** Loads a file or folder as a run would, without downloads. */
export function loadPath(benchmark, path, options = {}) {
  const { root, cacheDir } = scratch()
  return benchmark.load({
    split: 'custom',
    path,
    options: benchmark.options?.parse(options),
    files: createFileSource({ root, cacheDir, offline: true, log() {} }),
    root,
    cacheDir,
  })
}

export function questionsOf(dataset) {
  return dataset.scenarios.flatMap(({ steps }) => steps.flatMap((step) => step.questions))
}

/** Everything that a run takes from a data set, as plain data. */
export async function contentsOf(dataset) {
  const scenarios = dataset.scenarios.map(async (scenario) => ({
    ...scenario,
    sessions: await scenario.sessions(),
  }))
  return { ...dataset, scenarios: await Promise.all(scenarios) }
}

/** A judge that replies with `reply(prompt)`, and keeps the prompts. */
export function scriptedJudge(reply) {
  const prompts = []
  return {
    prompts,
    ...judgeOf(async ({ messages, read }) => {
      prompts.push(messages.at(-1).content)
      return read(reply(prompts.at(-1)))
    }),
  }
}
