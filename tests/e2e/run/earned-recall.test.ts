import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

const CITIES = ['Quito', 'Tartu', 'Hobart']
const scenarios = CITIES.map((city) => ({
  id: `lives-in-${city}`,
  sessions: [[`I have just moved into a flat in ${city}.`, 'The boiler is broken.', 'Noted.']],
  questions: [{ question: 'Where do I live?', gold: city, evidence: 's1:1' }],
}))

/** `methods` sees `own`, the scope's turns as memories, and `all`, those of every scope. */
function projectWith(methods, options = {}) {
  const adapter = `const all = []
export default { name: 'mine', open(scope) {
  const own = []
  return {
    add({ turns }) {
      for (const list of [own, all]) list.push(...turns.map(({ id, text }) => ({ id, text, turnIds: [id] })))
    },
    ${methods}
  }
} }`
  const project = createProject({
    options: { adapter: './mine.js', dataset: 'data.json', residentScenarios: 1, ...options },
    files: { 'mine.js': adapter, 'data.json': JSON.stringify(scenarios) },
  })
  return async (env) => ({
    ...(await project.vitest(['benches/custom'], env)),
    run: project.lastRun('custom'),
  })
}

test("another scenario's hit earns nothing, is not shown, and fails any gate", async () => {
  const options = { judge: 'lexical', thresholds: { evidenceRecall: 0.1 } }
  const { code, run } = await projectWith('search: () => all.slice(0, 1)', options)()
  expect(code).toBe(1)
  expect(run.summary.searches.leaks).toBe(2)
  expect(run.records.map(({ scores }) => scores.evidenceRecall)).toEqual([1, 0, 0])
  expect(JSON.stringify(run.records.slice(1))).not.toContain('Quito')
  expect(run.read('report.md')).toContain('Leak: 2 hits')
})

test('ids differ between scenarios, repeat between runs, and say nothing of the data', async () => {
  const start = projectWith('search: () => own.slice(0, 1)', { until: 'search' })
  const idsOf = ({ run }) => run.records.map(({ memories }) => memories[0].id)
  const ids = idsOf(await start())
  expect(new Set(ids).size).toBe(3)
  expect(ids.join()).not.toMatch(/lives|Quito/)
  expect(idsOf(await start())).toEqual(ids)
})

test('citations that the text does not support give a recall of 0, not an unknown one', async () => {
  const search = `search: () => [{ text: 'Chats a lot.', turnIds: own.map(({ id }) => id) }]`
  const { code, run } = await projectWith(search, {
    until: 'search',
    thresholds: { evidenceRecall: 0.1 },
  })()
  expect(code).toBe(1)
  expect(run.summary.metrics.evidenceRecall.value).toBe(0)
  expect(run.summary.searches.citationsCut).toBe(9)
  expect(run.manifest.recallRule).toBe(2)
})

test('empty searches, cut hits and whole stores are counted and reported', async () => {
  const search = 'search: () => [[], own, [...own, ...own]][scope.index], list: () => own'
  const { run, output } = await projectWith(search, { until: 'search', topK: 3 })()
  expect(run.summary.searches).toMatchObject({ n: 3, empty: 1, cut: 1, hitsCut: 3, wholeStore: 2 })
  for (const text of [output.replace(/\s+/g, ' '), run.read('report.md')]) {
    expect(text).toMatch(/1 of 3 searches \\?\(33.3%\\?\) were empty/)
    expect(text).toContain('3 hits were cut')
    expect(text).toContain('returned the whole store')
  }
})

test("a backend's own answer keeps all its memories, until a replay answers anew", async () => {
  const methods = `search: () => [], answer: () => ({ text: 'Here.', memories: own })`
  const start = projectWith(methods, { topK: 1, judge: 'lexical' })
  const { run } = await start({ MEMTRIAL_ANSWERER: 'adapter' })
  expect(run.records[0].memories).toHaveLength(3)
  const replayed = await start({ MEMTRIAL_REPLAY: run.folder, MEMTRIAL_FROM: 'answer' })
  expect(replayed.run.records[0].memories).toHaveLength(1)
})

test("a hit whose only id is another scenario's turn is a leak too", async () => {
  const search = 'search: () => [{ id: all[0].id, text: all[0].text }]'
  const { run } = await projectWith(search, { until: 'search' })()
  expect(run.summary.searches.leaks).toBe(2)
})

test("the reasoning in a backend's own answer is not scored", async () => {
  const methods = `search: () => [], answer: () => ({ text: '<think>Quito?</think> Lima' })`
  const { run } = await projectWith(methods, { judge: 'lexical' })({ MEMTRIAL_ANSWERER: 'adapter' })
  expect(run.records[0]).toMatchObject({ answer: 'Lima', correct: false })
})
