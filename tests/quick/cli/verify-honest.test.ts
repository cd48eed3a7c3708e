import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { importAnswers } from '../../../cli/import/import.ts'
import { readConsistentRun } from '../../../src/analysis/consistency.ts'
import { builtInBenchmarkNames } from '../../../src/support/package.ts'
import { locomoFile, positionIn } from '../../support/fixtures.ts'
import { completion, startModel } from '../../support/model-server.ts'
import { anyVerdict, createWorkshop, edit, SILENT } from '../../support/runs-in-process.ts'

const judge = ({ prompt }) => anyVerdict(prompt)

async function expectVerified(workshop, folder, expected = {}) {
  const verification = await workshop.verify(folder)
  expect(verification.differences).toEqual([])
  expect(verification).toMatchObject({ status: 'verified', ...expected })
  expect(readConsistentRun(folder).summary.counts.scored).toBeGreaterThan(0)
  return verification
}

test.each(builtInBenchmarkNames())('a run of %s verifies, without a call', async (benchmark) => {
  const model = await startModel({ judge })
  const workshop = createWorkshop()
  const selection = { categories: 'all', perCategory: 2 }
  const folder = await workshop.run(selection, { benchmark, env: model.env })
  const probes = model.probes
  const { answer, judge: verdicts } = model.takeCounts()
  const { prompts, limits } = await expectVerified(workshop, folder)
  expect(readConsistentRun(folder).summary.complete).toBe(true)
  expect(prompts).toBeGreaterThanOrEqual(answer + verdicts)
  expect(limits).toEqual([])
  expect([model.calls.length, model.probes]).toEqual([0, probes])

  await expectVerified(workshop, await workshop.run(selection, { benchmark }), { prompts: 0 })
})

const ADAPTER = `export default {
  name: 'own',
  open() {
    const texts = []
    const search = ({ text }) => texts.filter((memory) => memory.text.includes(text.match(/[a-z]+\\d+/)[0]))
    return {
      add: ({ turns }) => void texts.push(...turns.map(({ text }) => ({ text }))),
      search,
      answer: (query) => ({ text: search(query)[0].text, memories: search(query) }),
      clear() {},
    }
  },
}`

test.each([
  ['that only ingests', { until: 'ingest' }, 0],
  ['that only searches', { until: 'search', probeDepth: 5, topK: 1, cutoffs: '1,3' }, 0],
  ['that stops after answering', { until: 'answer' }, 10],
  ['within a context budget', { contextBudget: 25 }, 20],
  ['of a reference point', { adapter: 'full-context' }, 20],
  ['without memory', { adapter: 'no-memory' }, 20],
  ['of an adapter without ids', { adapter: './own.js' }, 20],
  ['answered by the adapter', { adapter: './own.js', answerer: 'adapter' }, 10],
  ['with own parameters', { answerParams: { seed: 1 }, judgeParams: { temperature: null } }, 20],
  ["with the user's prompts", { answerTemplate: 'a.txt', judgeTemplate: 'j.txt' }, 20],
])('a run %s verifies', async (_, settings, prompts) => {
  const model = await startModel({ judge })
  const workshop = createWorkshop({
    'own.js': ADAPTER,
    'a.txt': 'Notes: {context}\r\nAsked: {question}\r\n',
    'j.txt': 'Is {generated_answer} the same as {gold_answer} for {question}? Reply in JSON.',
  })
  const folder = await workshop.run(settings, { env: model.env })
  for (const name of ['own.js', 'a.txt', 'j.txt']) rmSync(join(workshop.root, name))
  await expectVerified(workshop, folder, { prompts })
})

test('a run with a store for each speaker verifies', async () => {
  const { env } = await startModel({ judge })
  const workshop = createWorkshop()
  const folder = await workshop.run({}, { env: { ...env, MEMTRIAL_LOCOMO_STORE_PER: 'speaker' } })
  await expectVerified(workshop, folder, { prompts: 20 })
})

test('votes that disagree, on several nuggets, are each read from their own reply', async () => {
  let calls = 0
  const model = await startModel({ judge: () => anyVerdict(Math.floor((calls++) ** 2 / 7)) })
  const workshop = createWorkshop()
  const folder = await workshop.run({ judgeVotes: 3 }, { benchmark: 'beam', env: model.env })
  expect(readConsistentRun(folder).summary.votes.disagreement).toBeGreaterThan(0)
  edit(folder, 'calls.jsonl', (lines) => lines.reverse())
  await expectVerified(workshop, folder)
})

test("an agent's every step is rebuilt", async () => {
  function answer({ body, prompt }) {
    const step = body.messages.filter(({ role }) => role === 'tool').length
    if (step === 2) return `shelf ${positionIn(prompt)}`
    const query = step === 0 ? 'kettle0' : /Where is the (\w+)/.exec(prompt)[1]
    const reply = completion(null, body.model, prompt, 'tool_calls')
    const called = { name: 'search', arguments: JSON.stringify({ query }) }
    reply.choices[0].message.tool_calls = [{ id: `id${step}`, type: 'function', function: called }]
    return { status: 200, body: reply }
  }
  const model = await startModel({ answer, judge })
  const workshop = createWorkshop()
  const folder = await workshop.run({ answerer: 'agent', agentSteps: 3 }, { env: model.env })
  await expectVerified(workshop, folder, { prompts: 40 })

  edit(folder, 'records.jsonl', (records) => {
    records[3].memories[1].text += ' Or so.'
  })
  const { differences } = await workshop.verify(folder)
  expect(new Set(differences.map(({ subject }) => subject))).toEqual(new Set(['c0/q003']))
})

test('a run verifies with errors, and once it is resumed by force at another URL', async () => {
  const flaky = ({ prompt }) => (positionIn(prompt) < 3 ? 'No verdict.' : anyVerdict(prompt))
  const answer = ({ prompt }) =>
    positionIn(prompt) === 9 ? { status: 400 } : '<think>Hm.</think> shelf 4'
  const first = await startModel({ answer, judge: flaky })
  const workshop = createWorkshop()
  const folder = await workshop.run({ concurrency: 1 }, { env: first.env })
  expect((await expectVerified(workshop, folder)).caveats).toContain(
    'Left out of every score: 4 cases without a result.',
  )

  const second = await startModel({ judge })
  expect(await workshop.run({ resume: 'force' }, { env: second.env })).toBe(folder)
  const { caveats, limits } = await expectVerified(workshop, folder, {
    prompts: 20,
    status: 'consistent',
  })
  expect(caveats.join(' ')).toMatch(/resumed by force/i)
  expect(limits.join(' ')).toContain("6 of the journal's 10 judge replies")
})

test('replays, reused stores and replaced replies verify, and are listed', async () => {
  const { env } = await startModel({ judge })
  const workshop = createWorkshop()
  const source = await workshop.run({ run: 'source', stores: 'keep' }, { env })
  const caveatsOf = async (settings, prompts) => {
    const folder = await workshop.run(settings, { env })
    edit(folder, 'manifest.json', (manifest) => ({ ...manifest, notes: [] }))
    const { caveats, limits } = await expectVerified(workshop, folder, { prompts })
    return [...caveats, ...limits].join(' ')
  }
  expect(await caveatsOf({ replay: source }, 20)).toContain('took the hits of the run source')
  expect(await caveatsOf({ replay: source, from: 'judge' }, 10)).toContain('Verify that run too')
  expect(await caveatsOf({ stores: source }, 20)).toContain('the stores of the run source')
  expect(await caveatsOf({ limit: 2, cacheMode: 'refresh' }, 4)).toContain(
    "only 2 of the split's 10 questions, chosen by MEMTRIAL_LIMIT=2, MEMTRIAL_SEED=42",
  )
  expect(await caveatsOf({}, 20)).toContain('2 of 10 answers were selectively replaced')
})

test('imported answers verify, and so does their judging', async () => {
  const { env } = await startModel({ judge })
  const rows = [
    { id: 'c0/q000', answer: 'shelf 0', memories: ['The kettle0 is on shelf 0.'] },
    { id: 'c0/q001', answer: '' },
  ]
  const workshop = createWorkshop({ 'rows.json': JSON.stringify(rows) })
  const setup = await workshop.setUpWith({ until: 'answer' })
  const files = [join(workshop.root, 'rows.json')]
  const { run } = await importAnswers(setup, files, { label: 'theirs', partial: true }, SILENT)
  expect((await expectVerified(workshop, run.folder)).caveats[0]).toContain('a partial import')
  await expectVerified(workshop, await workshop.run({ replay: run.folder }, { env }), {
    prompts: 2,
    limits: ['The answers were imported, so they are taken as recorded.'],
  })
})

test('uncommitted code is listed', async () => {
  const workshop = createWorkshop()
  const folder = await workshop.run()
  edit(folder, 'manifest.json', (old) => ({ ...old, git: { commit: 'abc123', dirty: true } }))
  expect((await workshop.verify(folder)).caveats).toContain(
    'It ran with uncommitted changes on top of commit abc123.',
  )
})

test('without its data a run is neither accused nor verified, and a copy elsewhere serves', async () => {
  const workshop = createWorkshop({ 'copy.json': locomoFile(1) })
  const folder = await workshop.run()
  writeFileSync(join(workshop.root, 'data.json'), locomoFile(2))
  expect(await workshop.verify(folder)).toMatchObject({
    status: 'unchecked',
    differences: [],
    limits: [expect.stringContaining('Set MEMTRIAL_DATASET')],
  })
  expect((await workshop.verify(folder, { dataset: 'copy.json' })).status).toBe('verified')
})

test('a run of the first release is consistent, with or without its data', async () => {
  const workshop = createWorkshop()
  const folder = join(workshop.root, 'run')
  const fixtures = join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1')
  cpSync(fixtures, workshop.root, { recursive: true })
  const { limits, ...verification } = await workshop.verify(folder)
  expect(verification).toMatchObject({ status: 'consistent', differences: [], prompts: 20 })
  expect(limits[0]).toContain('scored by other rules')
  expect(limits.join(' ')).not.toContain('Not rebuilt')

  edit(folder, 'manifest.json', ({ fingerprint }) => void fingerprint.benchmarkVersion--)
  edit(folder, 'records.jsonl', ([record]) => void Object.assign(record, { gold: 'Shelf 0' }))
  expect(await workshop.verify(folder)).toMatchObject({
    status: 'consistent',
    limits: expect.arrayContaining(['Not rebuilt in 1 case: "gold".']),
  })

  rmSync(join(workshop.root, 'data.json'))
  expect(await workshop.verify(folder)).toMatchObject({ status: 'consistent', prompts: 0 })
})
