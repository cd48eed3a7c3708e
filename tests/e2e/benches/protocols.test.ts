import { expect, test } from 'vitest'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const SMALL = { MEMTRIAL_SPLIT: 'sample', MEMTRIAL_SCENARIOS: '0', MEMTRIAL_LIMIT: '2' }

test("a user's templates are checked, sent, hashed and kept with the run", async () => {
  const model = await startModel({ answer: () => 'No information available' })
  const project = createProject({ env: { ...model.env, ...SMALL } })
  const { stdout } = await project.cli(['prompts', 'locomo'])
  const env = { MEMTRIAL_ANSWER_TEMPLATE: 'mine.txt', MEMTRIAL_JUDGE_TEMPLATE: 'mine.txt' }

  project.write('mine.txt', stdout.replace('{gold_answer}', '{truth}'))
  const refused = await project.vitest(['benches/locomo'], env)
  expect([refused.code, model.calls.length, model.probes]).toEqual([2, 0, 0])
  expect(refused.output).toContain('no placeholder {truth}')

  project.write('mine.txt', stdout)
  await project.vitest(['benches/locomo'], env)
  const ours = project.lastRun()
  expect(ours.manifest.templates).toEqual({})
  expect(ours.read('report.md')).toMatch(
    /accepted .+no information.+ for questions that have a gold/,
  )

  model.takeCounts()
  const edited = stdout.replaceAll('Question: {question}', 'Mine: {question}')
  project.write('mine.txt', edited)
  await project.vitest(['benches/locomo'], env)
  const own = project.lastRun()
  expect(model.calls.map(({ prompt }) => prompt.includes('Mine: '))).toEqual(Array(4).fill(true))
  for (const role of ['answer', 'judge']) {
    expect(own.read(`${role}-template.txt`)).toBe(edited)
    expect(own.manifest.fingerprint[`${role}Prompts`]).not.toBe(
      ours.manifest.fingerprint[`${role}Prompts`],
    )
  }
})

// It keeps only what the user says, as Mem0 does.
const ADAPTER = `import { appendFileSync, readFileSync, rmSync } from 'node:fs'
export default {
  name: 'users',
  traits: { persistent: true },
  open: ({ id }) => ({
    add({ turns }) {
      for (const { role, speaker } of turns) if (role === 'user') appendFileSync(id, speaker + '\\n')
    },
    search: () => readFileSync(id, 'utf8').trim().split('\\n').map((text) => ({ text })),
    clear: () => rmSync(id),
  }),
}
`

test('a store for each speaker is filled, kept, searched for its own top-k and cleared', async () => {
  const project = createProject({
    options: { adapter: './users.js', topK: 2 },
    files: { 'users.js': ADAPTER },
    env: { ...SMALL, MEMTRIAL_LOCOMO_STORE_PER: 'speaker' },
  })
  await project.vitest(['benches/locomo'], { MEMTRIAL_UNTIL: 'ingest' })
  const kept = project.lastRun()
  const [first, second] = kept.lines('stores.jsonl')[0].speakers
  expect(kept.summary.ingested.scenarios).toBe(1)

  await project.vitest(['benches/locomo'], { MEMTRIAL_STORES: kept.folder })
  expect(project.lastRun().records[0].memories).toEqual(
    [first, second, first, second].map((name) => ({ text: name, storeOf: name })),
  )

  expect(project.lastRun().summary.metrics.textRecall.value).toBe(0)

  await project.cli(['clear', kept.folder, '--yes'])
  const cleared = kept.lines('stores.jsonl').filter(({ status }) => status === 'cleared')
  expect(cleared.map(({ speaker }) => speaker).sort()).toEqual([first, second].sort())
})
