import { expect, test } from 'vitest'
import { readJsonLines, samplePath } from '../../support/bench-parts.ts'
import { createRecordingProject, expectNoLaterSession } from '../../support/recording-adapter.ts'

const openings = Object.fromEntries(
  readJsonLines(samplePath('halumem', 'HaluMem-Sample.jsonl')).map(({ uuid, sessions }) => [
    uuid,
    sessions.map((session) => session.dialogue[0].content),
  ]),
)

async function run(args, env) {
  const project = createRecordingProject(env)
  const { code, output } = await project.vitest(['benches/halumem', ...args])
  expect(code, output).toBe(0)
  return project.lastRun('halumem')
}

test('no question or update sees a later session, and extraction sees only its own', async () => {
  const { records, summary } = await run([], { MEMTRIAL_CATEGORIES: 'all' })
  const extractions = records.filter(({ category }) => category === 'extraction')
  expect(summary.counts).toMatchObject({ planned: 12 + 4 + 6, scored: 22, errors: 0 })
  expectNoLaterSession(
    records.filter((record) => !extractions.includes(record)),
    openings,
  )
  expect(extractions.map(({ memories }) => memories.map(({ text }) => text))).toEqual(
    [...openings['sample-ilse'].toSpliced(2, 1), ...openings['sample-tavish']].map((text) => [
      text,
    ]),
  )
  expect(summary.metrics).toMatchObject({
    accuracy: { n: 12 },
    updateCorrect: { n: 4 },
    extractionF1: { n: 6 },
  })
})

test('nor does a question that -t selects', async () => {
  const { records } = await run(['-t', 'multi-hop-inference'])
  expect(records.map(({ id }) => id)).toEqual(['sample-ilse/s1-q1', 'sample-tavish/s1-q2'])
  expectNoLaterSession(records, openings)
})

test('ingesting all first shows every session, and is recorded; costly tasks stay off', async () => {
  const { records, manifest } = await run([], { MEMTRIAL_HALUMEM_INGEST: 'all-first' })
  expect(records).toHaveLength(12)
  expect(records[0].memories.map(({ text }) => text)).toEqual(openings['sample-ilse'])
  expect(manifest.fingerprint.options.ingest).toBe('all-first')
})
