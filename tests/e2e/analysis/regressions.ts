import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { createProject } from '../../support/project.ts'

const ADAPTER = readFileSync(join(import.meta.dirname, 'faulty-adapter.js'), 'utf8')

export const REGRESSIONS = [
  { fault: 'forgetful', cause: 'never-stored', bare: false },
  { fault: 'forgetful', cause: 'never-stored', bare: true },
  { fault: 'misranking', cause: 'not-retrieved', bare: false },
  { fault: 'misranking', cause: 'not-retrieved', bare: true },
]

/** Runs LoCoMo on the sound adapter, then on the faulty ones with that run as their baseline. */
export async function runRegressions(options) {
  const project = createProject({
    options: { judge: 'lexical', ...options },
    files: { 'faulty.js': ADAPTER },
  })
  const sound = await project.vitest(['benches/locomo'], {
    MEMTRIAL_ADAPTER: './faulty.js',
    MEMTRIAL_RUN: 'sound',
  })
  expect(sound.code, sound.output).toBe(0)

  const adapters = REGRESSIONS.map(({ fault, bare }, at) => ({
    name: './faulty.js',
    label: `faulty-${at}`,
    options: { fault, bare },
  }))
  const result = await project.vitest(['benches/locomo'], {
    MEMTRIAL_ADAPTER: JSON.stringify(adapters),
    MEMTRIAL_BASELINE: 'results/locomo/sound',
  })
  const runs = project.runs()
  const regressions = REGRESSIONS.map((regression, at) => {
    const run = runs.find(({ manifest }) => manifest.adapter.label === `faulty-${at}`)
    return { ...regression, run, ...lossesOf(run, regression.cause) }
  })
  return { ...result, regressions }
}

/** The questions that were right in the baseline, and the share of them put down to `cause`. */
function lossesOf({ summary, records }, cause) {
  const lost = new Set(summary.gate.baseline.lost)
  // A doubted gold is the cause of any wrong answer to its question.
  const losses = records.filter(({ id, doubt }) => lost.has(id) && !doubt)
  const explained = losses.filter((record) => record.cause.name === cause)
  return { losses, share: explained.length / losses.length }
}
