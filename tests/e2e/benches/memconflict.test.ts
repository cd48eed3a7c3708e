import { expect, test } from 'vitest'
import { readJsonLines, samplePath } from '../../support/bench-parts.ts'
import { startModel } from '../../support/model-server.ts'
import { createRecordingProject, expectNoLaterSession } from '../../support/recording-adapter.ts'

const openings = Object.fromEntries(
  readJsonLines(samplePath('memconflict', 'Step4_4.jsonl')).map((persona) => [
    persona.ID,
    persona.Full_Session_Chain.map(
      (session) => session.Session_Dialogue.dialogue_turn_1[0].content,
    ),
  ]),
)

test.each([
  [[], 10],
  [['-t', 'static'], 2],
])('no question sees a later session, with the arguments %j', async (args, count) => {
  const project = createRecordingProject()
  const { code, output } = await project.vitest(['benches/memconflict', ...args])
  expect(code, output).toBe(0)
  const { records } = project.lastRun('memconflict')
  expect(records).toHaveLength(count)
  expectNoLaterSession(records, openings)
})

test('a gate holds negative scores against negative thresholds', async () => {
  const judge = ({ prompt }) => {
    const score = prompt.includes('contradictionRecognition') ? -1 : 0
    return JSON.stringify({ score, updateOrder: 0, contradictionRecognition: 0, supportRank: 0 })
  }
  const model = await startModel({ judge })
  const project = createRecordingProject({
    ...model.env,
    MEMTRIAL_JUDGE: 'builtin',
    MEMTRIAL_MEMCONFLICT_RUBRIC: 'penalty',
  })
  const gate = (thresholds) =>
    project.vitest(['benches/memconflict'], { MEMTRIAL_THRESHOLDS: thresholds })

  const passed = await gate('macroAccuracy=-0.4,static.accuracy>=-1')
  expect(passed.code, passed.output).toBe(0)
  expect(project.lastRun('memconflict').summary.metrics.macroAccuracy.value).toBeCloseTo(-1 / 3)
  const failed = await gate('macroAccuracy=-0.3')
  expect(failed.code, failed.output).toBe(1)
})
