import { expect, test } from 'vitest'
import benchmark from '../../benches/personamem/benchmark.ts'
import { createProject } from '../support/project.ts'
import { loadPath, questionsOf } from '../support/scratch.ts'
import { sharedPath } from './shared.ts'

const FOLDER = sharedPath('datasets', 'personamem-v2')

test("the real row has OmniMemEval's option order, and its evidence is found", async () => {
  const dataset = await loadPath(benchmark, FOLDER)
  expect(dataset.scenarios).toMatchObject([{ id: 'persona-521' }])
  expect(questionsOf(dataset)).toMatchObject([
    {
      id: '0',
      category: 'anti_stereotypical_pref',
      text: expect.stringMatching(/^What .*\?$/),
      evidence: { turnIds: ['m8', 'm9', 'm10', 'm11'] },
      data: { rightIndex: 1 },
    },
  ])
})

test('the real row runs end to end', async () => {
  const project = createProject({ options: { adapter: 'oracle', dataset: FOLDER } })
  const { code, output } = await project.vitest(['benches/personamem'])
  expect(code, output).toBe(0)
  expect(project.lastRun('personamem').summary.metrics).toMatchObject({
    accuracy: { n: 1 },
    unreadable: { value: 0 },
    evidenceRecall: { value: 1 },
  })
})
