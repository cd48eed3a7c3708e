import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { workflowOf } from '../../../cli/init/workflow.ts'

const gates = [{ benchmark: { name: 'locomo' }, metric: 'textRecall', limit: 0.4, isSampled: true }]
const plan = { prefix: '', adapter: 'http', gates, shards: 1, source: 'git+file:///memtrial' }
const jobsOf = (more) => parse(workflowOf({ ...plan, ...more })).jobs
const gateStep = (more) => jobsOf(more).gate.steps.find(({ name }) => name === 'Run and gate')

test('without a config, the workflow has the adapter, the split and the threshold', () => {
  const { run, env } = gateStep({
    command: `serve --note 'a: b' $& # c`,
    python: { installer: 'uv', install: 'uv sync' },
  })
  expect(run).toBe(
    `uv run npx --yes --package git+file:///memtrial memtrial run locomo --command 'serve --note '\\''a: b'\\'' $& # c'`,
  )
  expect(env.MEMTRIAL_LOCOMO_SPLIT).toBe('sample')
  expect(env.MEMTRIAL_LOCOMO_THRESHOLDS).toContain("|| 'textRecall=0.4'")
})

test('it has one job, and with shards a matrix and a merge that always runs', () => {
  expect(Object.keys(jobsOf())).toEqual(['gate'])
  const { shard, gate } = jobsOf({ shards: 4 })
  expect(shard.strategy.matrix.shard).toEqual([1, 2, 3, 4])
  expect(shard.steps.map(({ run }) => run)).toContainEqual(
    expect.stringContaining('--shard="$SHARD/4"'),
  )
  expect(gate).toMatchObject({ needs: 'shard', if: 'always()' })
  const merge = gate.steps.find(({ name }) => name === 'Merge and gate')
  expect(merge.run).toMatch(/memtrial run --merge-reports=results\/shards$/)
  expect(merge.env).toHaveProperty('MEMTRIAL_LOCOMO_BASELINE')
})
