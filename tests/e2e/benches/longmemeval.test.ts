import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'
import { samplePath } from '../../support/scratch.ts'

const sample = JSON.parse(
  readFileSync(samplePath('longmemeval', 'longmemeval_sample.json'), 'utf8'),
)

// It names no sources, and finds nothing for one question.
const RECORDER = `import { appendFileSync } from 'node:fs'
const note = (value) => appendFileSync('seen.txt', JSON.stringify(value))
export default {
  name: 'recorder',
  open(scope) {
    note(scope)
    return {
      add: note,
      search(query) {
        note(query)
        return query.text.includes('greyhound') ? [] : [{ text: 'A note.' }]
      },
    }
  },
}`

test('a run leaks no label to the adapter, averages by task and writes hypotheses', async () => {
  const model = await startModel({
    judge: ({ prompt }) => verdict(/by one|latest value/.test(prompt) || prompt.includes('my cat')),
  })
  const project = createProject({
    options: { adapter: './recorder.js', split: 'sample' },
    files: { 'recorder.js': RECORDER },
  })
  const { code, output } = await project.vitest(['benches/longmemeval'], model.env)
  expect(code, output).toBe(0)

  const seen = project.read('seen.txt')
  expect(seen).toContain('named him Biscuit')
  const labels = sample.flatMap((record) => [record.question_id, record.question_type])
  for (const label of [...labels, 'answer_', '_abs', 'filler']) expect(seen).not.toContain(label)
  for (const { prompt } of model.calls.filter(({ role }) => role === 'answer')) {
    expect(prompt).toContain('Friday 22 March 2024, 18:30')
  }

  const run = project.lastRun('longmemeval')
  const { metrics } = run.summary
  expect(metrics.accuracy.value).toBeCloseTo(6 / 15)
  expect(metrics.macroAccuracy.value).toBeCloseTo((1 / 3 + 1 + 1) / 6)
  expect(metrics.abstentionAccuracy).toMatchObject({ value: 0.5, n: 2 })
  expect(metrics.sessionRecallAllAt5.value).toBeNull()
  expect(run.lines('hypotheses.jsonl')).toEqual(
    sample.map(({ question_id }) => ({
      question_id,
      hypothesis: expect.stringMatching(/^answer/),
    })),
  )
})
