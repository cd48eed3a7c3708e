import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startModel, verdict } from '../support/model-server.ts'
import { createProject } from '../support/project.ts'
import { sharedPath } from './shared.ts'

const published = (name) => sharedPath('datasets', 'published-answers', name)

async function importFile(name, env) {
  const dataset = sharedPath('datasets', 'locomo', 'locomo10.json')
  const project = createProject({ options: { dataset }, env })
  const { code, stdout, stderr } = await project.cli([
    'import',
    'locomo',
    published(name),
    '--json',
  ])
  expect(code, stderr).toBe(0)
  return { project, ...JSON.parse(stdout) }
}

test.each([
  ['zep_locomo_responses.json', 'answer', 1540],
  ['mem0_local_results_top_10.json', 'response', 12],
  ['vague-wrong-answers.json', 'generated_answer', 1540],
])('%s imports unchanged', async (name, answerField, imported) => {
  expect(await importFile(name)).toMatchObject({ files: [{ answerField }], imported, unknown: [] })
})

test('recorded verdicts, replayed by a scripted judge, give the published count', async () => {
  const name = 'full-context-gpt-4o-mini.json'
  const rows = Object.values(
    JSON.parse(readFileSync(published(name), 'utf8')).detailed_results,
  ).flat()
  const verdicts = new Map(
    rows.map(({ question, generated_answer, llm_judgments }) => [
      `${question.trim()}|${generated_answer.trim()}`,
      Object.values(llm_judgments).filter(Boolean).length >= 2,
    ]),
  )
  const model = await startModel({
    judge({ prompt }) {
      const [, question, answer] =
        /\nQuestion: (.*?)\nGold answer: .*?\nAnswer: (.*?)\n\nCORRECT/s.exec(prompt)
      return verdict(verdicts.get(`${question.trim()}|${answer}`))
    },
  })
  const { project, folder } = await importFile(name, model.env)
  const { code, output } = await project.vitest(['benches/locomo'], { MEMTRIAL_REPLAY: folder })
  expect(code, output).toBe(0)
  const { records } = project.lastRun()
  // 1,145 are published. One repeated question has the same answer twice, once accepted and once
  // not, and one prompt has one verdict here.
  expect([records.filter(({ correct }) => correct).length, records.length]).toEqual([1146, 1540])
})
