import { expect, test } from 'vitest'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

async function audit(project, args, env) {
  const { code, stdout, stderr } = await project.cli(['audit', ...args, '--json'], env)
  return { code, stderr, ...JSON.parse(stdout) }
}

test('a judge that is soft on vague answers is found out, and asked only once', async () => {
  const judge = ({ prompt }) => verdict(/Going by the conversations|that came up/.test(prompt))
  const model = await startModel({ judge })
  const project = createProject({ env: { ...model.env, MEMTRIAL_LIMIT: '10' } })
  expect(await audit(project, ['locomo'])).toMatchObject({
    code: 0,
    judgeModel: 'judge-model',
    falseRejects: { count: 0, n: 10 },
    falseAcceptsByKind: {
      'specific-wrong': { count: 0, n: 10, interval: [0, expect.closeTo(0.2775, 4)] },
      vague: { count: 10, n: 10 },
      hedge: { count: 0 },
      negation: { count: 0 },
    },
  })
  expect(model.takeCounts()).toEqual({ answer: 0, judge: 49 })

  const { stdout } = await project.cli(['audit', 'locomo'])
  expect(stdout).toMatch(/False accepts: vague\s+100\.0%\s+72\.2 to 100\.0/)
  expect(model.calls).toEqual([])
})

test('a judge that takes one item for a whole list is found out', async () => {
  const model = await startModel({ judge: ({ prompt }) => verdict(/<answer>.*oars/s.test(prompt)) })
  const questions = [{ question: 'What did I buy?', gold: 'oars, sails and rope' }]
  const files = { 'my.json': JSON.stringify({ sessions: [['Hello.']], questions }) }
  const project = createProject({ files, env: { ...model.env, MEMTRIAL_DATASET: 'my.json' } })
  expect((await audit(project, ['custom'])).falseAcceptsByKind).toMatchObject({
    vague: { count: 0 },
    partial: { count: 1, n: 1 },
  })
})

test('a judge that rejects everything does not pass on a file of wrong answers', async () => {
  const model = await startModel({ judge: () => verdict(false) })
  const files = { 'probes.csv': 'question,gold,answer,kind\nWho baked?,Ana,Rui,wrong\n' }
  const project = createProject({ files, env: model.env })
  const result = await audit(project, ['locomo', '--probes', 'probes.csv'])
  expect(result).toMatchObject({ falseAccepts: { value: 0 }, falseRejects: { value: 1 } })
  expect(model.calls[0].prompt).toMatch(/Who baked\?.*Ana/s)
})

test('a bad key stops the audit, and gives no rate', async () => {
  const model = await startModel({ judge: () => ({ status: 401 }) })
  const project = createProject({ env: { ...model.env, MEMTRIAL_CONCURRENCY: '2' } })
  const { code, stderr, falseAccepts } = await audit(project, ['locomo'])
  expect([code, falseAccepts.value]).toEqual([2, null])
  expect(stderr).toMatch(/incomplete.*401/)
  expect(model.calls.length).toBeLessThanOrEqual(2)
})

test('a benchmark that is graded by rule has no judge to audit', async () => {
  const { code, stderr } = await createProject().cli(['audit', 'personamem'])
  expect([code, stderr]).toEqual([2, expect.stringContaining('no judge to audit')])
})
