import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

const PAGE = readFileSync(join(import.meta.dirname, '../../../docs/benchmarks/custom.md'), 'utf8')
const example = (language) => PAGE.split(`\`\`\`${language}\n`)[1].split('```')[0]

test("the manual's file runs with no code, and a question asked midway sees no later session", async () => {
  const project = createProject({
    options: { adapter: 'full-context' },
    files: { 'my.json': example('json') },
  })
  const { code, output } = await project.vitest(['benches/custom'], { MEMTRIAL_DATASET: 'my.json' })
  expect(code, output).toBe(0)
  const { summary, records } = project.lastRun('custom')
  expect(summary).toMatchObject({ split: 'custom', complete: true, counts: { scored: 4 } })
  const recalled = (id) => JSON.stringify(records.find((record) => record.id === id).memories)
  expect(recalled('ana/first-home')).not.toContain('Bergen')
  expect(recalled('ana/home')).toContain('Bergen')
})

test("the manual's defineBenchmark runs and is gated", async () => {
  const project = createProject({
    options: { adapter: 'bm25', judge: 'lexical', thresholds: 'orders.accuracy=1' },
    files: { 'benches/support/support.eval.ts': example('ts') },
  })
  const { code, output } = await project.vitest(['benches/support'])
  expect(code, output).toBe(0)
  expect(project.lastRun('support').summary).toMatchObject({
    split: 'default',
    counts: { scored: 2 },
    metrics: { accuracy: { value: 1 }, f1: { n: 2 } },
  })
})
