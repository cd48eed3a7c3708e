import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { rejudge } from '../../../cli/verify/rejudge.ts'
import { formatVerification } from '../../../cli/verify/report.ts'
import { verifyRun } from '../../../cli/verify/verify.ts'
import { readConsistentRun } from '../../../src/analysis/consistency.ts'
import { loadBaseline } from '../../../src/analysis/gate/baseline.ts'
import { positionIn } from '../../support/fixtures.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { coverUp, createWorkshop, edit, SILENT } from '../../support/runs-in-process.ts'

const LAST = 'c0/q009'

/** As in the first release's fixture, the last three answers are wrong. */
async function todaysRun(settings = {}) {
  const model = await startModel({
    answer: ({ prompt }) => `shelf ${Math.min(6, positionIn(prompt))}`,
    judge: ({ prompt }) => verdict(positionIn(prompt) < 7),
  })
  const workshop = createWorkshop({
    'j.txt': 'Accept {generated_answer}. {question} {gold_answer} JSON',
  })
  return { workshop, model, folder: await workshop.run(settings, { env: model.env }) }
}

function firstReleasesRun() {
  const workshop = createWorkshop()
  const fixtures = join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1')
  cpSync(fixtures, workshop.root, { recursive: true })
  return { workshop, folder: join(workshop.root, 'run') }
}

function editLast(folder, change) {
  edit(folder, 'records.jsonl', (records) => void change(records.at(-1)))
  coverUp(folder)
}

function accept(record) {
  record.correct = true
  Object.assign(record.scores, { accuracy: 1, auditedAccuracy: 1 })
}

function dropLast(folder) {
  edit(folder, 'records.jsonl', (records) => records.slice(0, -1))
  edit(folder, 'manifest.json', (manifest) => void manifest.cases.pop())
  coverUp(folder)
}

async function expectNamed({ workshop, folder }, subject, pattern) {
  const verification = await workshop.verify(folder)
  expect(verification.status).toBe('differs')
  expect([...new Set(verification.differences.map((each) => each.subject))]).toEqual([subject])
  expect(verification.differences.map(({ message }) => message).join('\n')).toMatch(pattern)
  expect(formatVerification(verification)).toContain(`- ${subject}: `)
}

describe.each([
  ["today's", todaysRun],
  ["the first release's", firstReleasesRun],
])('in %s run', (_, make) => {
  test('a flipped verdict is named, though the summary agrees with it', async () => {
    const run = await make()
    editLast(run.folder, accept)
    await expectNamed(run, LAST, /correct is true, but rebuilding gives false/)
  })

  test('an edited answer is named', async () => {
    const run = await make()
    editLast(run.folder, (record) => Object.assign(record, { answer: 'shelf nine' }))
    await expectNamed(run, LAST, /answer is "shelf nine", but the journal has "shelf 6"/)
  })

  test('a dropped case is named, also when the manifest drops it', async () => {
    const run = await make()
    edit(run.folder, 'records.jsonl', (records) => records.slice(0, -1))
    coverUp(run.folder)
    await expectNamed(run, LAST, /has no record/)
    edit(run.folder, 'manifest.json', (manifest) => void manifest.cases.pop())
    coverUp(run.folder)
    await expectNamed(run, LAST, /the journal has its replies/)
  })

  test('an edited summary is named, and serves as no baseline', async () => {
    const run = await make()
    edit(run.folder, 'summary.json', ({ metrics }) => {
      metrics.accuracy.value = 0.9
    })
    await expectNamed(run, 'summary.json', /accuracy.value is 0.9, but the records give 0.7/)
    expect(() => loadBaseline(run.folder)).toThrow(/records and the summary of .* disagree/)
  })

  test('records that were all edited to correct are refused', async () => {
    const { folder } = await make()
    edit(folder, 'records.jsonl', (records) => records.forEach(accept))
    expect(() => readConsistentRun(folder)).toThrow('is 0.7, but the records give 1')
  })

  test('a copy without the stores and the journal is still a baseline', async () => {
    const { folder } = await make()
    for (const name of ['stores.jsonl', 'calls.jsonl']) rmSync(join(folder, name))
    expect(Object.keys(loadBaseline(folder).cases)).toHaveLength(10)
  })
})

test.each([
  ['gold', (record) => Object.assign(record, { gold: 'shelf 6' }), /the data set has "shelf 9"/],
  ['F1', (record) => Object.assign(record.scores, { f1: 1 }), /scores.f1 is 1/],
  [
    'memory',
    ({ memories }) => Object.assign(memories[0], { time: '2023-06-10T00:05:00.000Z' }),
    /other memories/,
  ],
  ['rank', ({ pieces }) => Object.assign(pieces[0], { rank: 2 }), /pieces.0.rank is 2/],
  ['recall', ({ scores }) => delete scores.evidenceRecall, /evidenceRecall is missing/],
  ['usage', ({ usage }) => Object.assign(usage.answer, { inputTokens: 1 }), /answer tokens/],
  ['reply', (record) => Object.assign(record, { judgeReplies: ['Fine.'] }), /judge's reply/],
  [
    'status',
    (record) => Object.assign(record, { status: 'error', error: { stage: 'judge', message: '' } }),
    /recorded as an error/,
  ],
])("an edit of a record's %s is named", async (_, change, pattern) => {
  const run = await todaysRun()
  editLast(run.folder, change)
  await expectNamed(run, LAST, pattern)
})

test('a case that is dropped from the journal too is missed by the settings', async () => {
  const run = await todaysRun()
  dropLast(run.folder)
  edit(run.folder, 'calls.jsonl', (calls) => calls.filter((call) => call.case !== LAST))
  await expectNamed(run, LAST, /settings select it/)
})

test('an answer that no model wrote is rebuilt too', async () => {
  const workshop = createWorkshop()
  const folder = await workshop.run()
  editLast(folder, (record) => Object.assign(record, { answer: 'shelf 9' }))
  await expectNamed({ workshop, folder }, LAST, /answer is "shelf 9", but rebuilding gives/)
})

test("a judge's name that the journal does not bear out is named", async () => {
  const run = await todaysRun()
  edit(run.folder, 'manifest.json', ({ fingerprint }) => {
    fingerprint.judgeModel = 'stricter-model'
  })
  coverUp(run.folder)
  await expectNamed(run, 'manifest.json', /10 judge replies were asked of another model/)
})

test('a failed gate that is made to pass is named', async () => {
  const run = firstReleasesRun()
  edit(
    run.folder,
    'summary.json',
    ({ gate }) => void Object.assign(gate.thresholds[0], { threshold: 0.8 }),
  )
  await expectNamed(run, 'summary.json', /gate.status is "passed", but the records give "failed"/)
})

test('an edited copy of a template is named', async () => {
  const run = await todaysRun({ judgeTemplate: 'j.txt' })
  writeFileSync(join(run.folder, 'judge-template.txt'), 'Be strict.')
  await expectNamed(run, 'judge-template.txt', /not the template/)
})

describe('judging again', () => {
  async function rejudgeWith({ workshop, folder }, count, env, overrides) {
    const reader = workshop.configOf(overrides, env)
    const { run, setup } = await verifyRun(folder, reader, SILENT)
    return rejudge(run, setup, count, reader, SILENT)
  }

  test("asks only the reader's judge, in our wording, and gives the agreement", async () => {
    const run = await todaysRun({ judgeTemplate: 'j.txt' })
    run.model.takeCounts()
    const strict = await startModel({ judge: ({ prompt }) => verdict(positionIn(prompt) < 5) })
    const result = await rejudgeWith(run, 100, strict.env)
    expect(result).toMatchObject({
      agreement: { count: 8, n: 10 },
      accepted: { run: 7, reader: 5 },
      flips: [{ id: 'c0/q005', acceptedBy: 'run' }, { id: 'c0/q006' }],
      cachedCalls: 0,
      complete: true,
    })
    expect(result.kappa).toBeCloseTo(0.6)
    expect(strict.calls.filter(({ prompt }) => prompt.startsWith('Accept'))).toEqual([])
    expect(run.model.calls).toEqual([])
    expect((await rejudgeWith(run, 100, strict.env)).cachedCalls).toBe(10)
    await expect(rejudgeWith(run, 100, {})).rejects.toThrow('--rejudge needs a model')
  })

  test('draws its sample by the seed', async () => {
    const run = await todaysRun()
    const reader = await startModel()
    async function drawn(seed) {
      await rejudgeWith(run, 4, reader.env, { seed, cacheMode: 'off' })
      return reader.calls
        .splice(0)
        .map(({ prompt }) => positionIn(prompt))
        .sort()
    }
    const first = await drawn(1)
    expect(first).toHaveLength(4)
    expect(await drawn(1)).toEqual(first)
    expect(await drawn(2)).not.toEqual(first)
  })
})
