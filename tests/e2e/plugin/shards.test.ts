import { copyFileSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readPrompts } from '../../../index.ts'
import { createSpyProject, outcomeOf } from '../../support/fixtures.ts'
import { hashOf, startModel, verdict } from '../../support/model-server.ts'

const shardOf = (project) => (index, count, env) =>
  project.run(env, [
    `--shard=${index}/${count}`,
    '--reporter=blob',
    `--outputFile=blobs/${index}.json`,
  ])

test('three shards merged equal one run, and an unsound set of blobs is refused', async () => {
  const model = await startModel({ judge: ({ prompt }) => verdict(hashOf(prompt) % 3 > 0) })
  const project = createSpyProject({ model, conversations: 5 })
  await project.run()
  const expected = outcomeOf(project.lastRun())
  const shard = shardOf(project)
  for (const index of [1, 2, 3]) {
    const { code, output } = await shard(index, 3, { MEMTRIAL_THRESHOLDS: 'accuracy=1' })
    expect(code, output).toBe(0)
  }

  rmSync(project.path('results'), { recursive: true })
  const merge = (env) =>
    project.vitest(['--merge-reports=blobs'], { MEMTRIAL_ANSWER_BASE_URL: '', ...env })
  const merged = await merge({ MEMTRIAL_THRESHOLDS: 'accuracy=0.99' })
  expect(merged.code, merged.output).toBe(1)
  expect(outcomeOf(project.lastRun())).toEqual(expected)
  expect(readPrompts(project.lastRun().folder, 'c4/q009')).toHaveLength(2)

  const refusal = (message) => ({ code: 2, output: expect.stringContaining(message) })
  copyFileSync(project.path('blobs/2.json'), project.path('blobs/again.json'))
  expect(await merge()).toMatchObject(refusal('Shard 2/3 of locomo on spy is in the blobs twice'))
  rmSync(project.path('blobs/again.json'))
  rmSync(project.path('blobs/2.json'))
  expect(await merge()).toMatchObject(refusal('Shard 2/3 of locomo on spy is missing'))
  await shard(2, 3, { MEMTRIAL_TOP_K: '3' })
  expect(await merge()).toMatchObject(refusal('differ in: topK'))
})

test('a shard may be empty', async () => {
  const project = createSpyProject({ conversations: 1 })
  for (const index of [1, 2]) expect((await shardOf(project)(index, 2)).code).toBe(0)
  const { code, output } = await project.vitest(['--merge-reports=blobs'])
  expect(code, output).toBe(0)
  expect(project.runs().filter(({ manifest }) => !manifest.run.includes('shard'))).toMatchObject([
    { summary: { counts: { scored: 10 } } },
  ])
})

test('a shard that failed fails the merge, and its blob holds no secret', async () => {
  const project = createSpyProject({ env: { MY_API_KEY: 'S3cret-Value' } })
  project.write('spy.js', 'throw new Error(process.env.MY_API_KEY)')
  for (const env of [{}, { MEMTRIAL_DATASET: 'missing.json' }]) {
    expect((await shardOf(project)(1, 1, env)).code).toBe(2)
    expect(project.read('blobs/1.json')).not.toContain('S3cret')
    const merged = await project.vitest(['--merge-reports=blobs', '--passWithNoTests'])
    expect(merged).toMatchObject({ code: 2, output: expect.stringContaining('without results') })
  }
})
