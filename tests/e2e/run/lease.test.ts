import { expect, test } from 'vitest'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'
import { serve } from '../../support/server.ts'

const STEPS = ['s1', 's2', 's3']
const DATA = JSON.stringify([
  {
    id: 'diary',
    sessions: STEPS.map((id) => ({ id, turns: [`The key is in drawer ${id}.`] })),
    questions: STEPS.map((id) => ({ id, question: 'Where is the key?', gold: id, after: id })),
  },
])
const ADAPTER = `export default {
  name: 'diary',
  open() {
    const memories = []
    return {
      async add({ turns }) {
        memories.push({ text: turns[0].text })
        if (process.env.ON_ADD) await fetch(process.env.ON_ADD)
      },
      search: () => [...memories],
    }
  },
}`

const projectWith = (env, files = {}) =>
  createProject({
    options: { adapter: './diary.js', dataset: 'data.json' },
    files: { 'diary.js': ADAPTER, 'data.json': DATA, ...files },
    env,
  })
const hitCounts = (project) => project.lastRun('custom').records.map((each) => each.memoryCount)

test('later steps are ingested while the judge has yet to reply', async () => {
  let adds = 0
  let allAdded = () => {}
  const ingested = new Promise((resolve) => {
    allAdded = resolve
  })
  const backend = await serve((_, response) => {
    if (++adds === STEPS.length) allAdded()
    response.end()
  })
  const model = await startModel({ judge: () => ingested.then(() => verdict(true)) })
  const project = projectWith({ ...model.env, ON_ADD: backend.url })
  const { code, output } = await project.vitest(['benches/custom'])
  expect(code, output).toBe(0)
  expect(hitCounts(project)).toEqual([1, 2, 3])
})

test('a case that Vitest never starts does not keep later steps waiting', async () => {
  const project = projectWith(
    {},
    {
      'benches/custom/custom.eval.js': `import { beforeEach } from 'vitest'
        import { describeBenchmark } from 'memtrial/vitest'
        beforeEach(({ task, skip }) => { if (task.name.startsWith('s1')) skip() })
        await describeBenchmark('custom')`,
    },
  )
  const { output } = await project.vitest(['benches/custom', '--reporter=default'])
  expect(output).toMatch(/1 skipped/)
  expect(hitCounts(project)).toEqual([1, 2, 3])
})
