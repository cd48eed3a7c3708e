import { expect, test } from 'vitest'
import { createSpyProject, locomoFile } from '../../support/fixtures.ts'
import { createProject } from '../../support/project.ts'

const REPORTERS = ['json', 'junit'].flatMap((name) => [
  `--reporter=${name}`,
  `--outputFile.${name}=out.${name}`,
])
const testsOf = (project) => JSON.parse(project.read('out.json')).testResults[0].assertionResults
const failuresOf = (project) => testsOf(project).filter(({ status }) => status === 'failed')

test('a failed gate is red in JSON and JUnit, and a passed one adds no test', async () => {
  const project = createSpyProject({ conversations: 1, options: { until: 'search' } })
  const failed = await project.run({ MEMTRIAL_THRESHOLDS: 'contextTokens=1' }, REPORTERS)
  expect(failed.code).toBe(1)
  expect(JSON.parse(project.read('out.json'))).toMatchObject({ success: false, numFailedTests: 1 })
  expect(project.read('out.junit')).toMatch(/Gate failed: contextTokens.*\s+<failure/)

  const passed = await project.run({ MEMTRIAL_THRESHOLDS: 'contextTokens=99' }, REPORTERS)
  expect(passed.code).toBe(0)
  expect(JSON.parse(project.read('out.json'))).toMatchObject({ success: true, numTotalTests: 10 })
})

test('a run that stopped, or whose adapter does not load, is red and says why', async () => {
  const project = createSpyProject({ env: { SPY: "if (method === 'search') return []" } })
  expect((await project.run({}, REPORTERS)).code).toBe(2)
  expect(failuresOf(project)[0].title).toMatch(/^Stopped: The first 10 searches were all empty/)

  project.write('spy.js', "throw new Error('no driver')")
  expect((await project.run({}, REPORTERS)).code).toBe(2)
  expect(failuresOf(project)[0].title).toMatch(/^Stopped: .*failed to load: no driver/)
})

test("a case gives its record's cause, and an adapter's error its line", async () => {
  const adapter = `export default { name: 'mine', open() {
    const memories: object[] = []
    type Unused = {
      field: string
    }
    return {
      add: ({ turns }) => void memories.push(...turns.map(({ id, text }) => ({ text, turnIds: [id] }))),
      search({ text }) {
        if (text.includes('kettle')) throw new TypeError('a bug')
        return memories.slice(text.includes('mirror') ? 0 : 5).slice(0, 5)
      },
    }
  } }`
  const project = createProject({
    options: { adapter: './mine.ts', dataset: 'data.json', judge: 'lexical' },
    files: { 'mine.ts': adapter, 'data.json': locomoFile(1) },
  })
  await project.vitest(['benches/locomo', ...REPORTERS])
  const { cause } = project.lastRun().records.at(-1)
  expect(cause.name).toBe('not-retrieved')
  expect(testsOf(project).at(-1).failureMessages[0]).toContain('Cause: stored but not retrieved')
  expect(project.read('out.junit')).toMatch(/mine\.ts:9:/)
})

test('saving one adapter reruns only that one, in place of its run in progress', async () => {
  const adapter = (name, waitMs) => `export default { name: '${name}', open: () => ({
    add() {},
    search: () => new Promise((resolve) => {
      console.log('${name} searches')
      setTimeout(resolve, ${waitMs}, [{ text: 'waited ${waitMs}' }])
    }),
  }) }`
  const project = createProject({
    options: { adapter: ['./a.js', './b.js'], dataset: 'data.json', adapterConcurrency: 1 },
    files: { 'a.js': adapter('a', 0), 'b.js': adapter('b', 0), 'data.json': locomoFile(1) },
    env: { CI: '' },
  })
  const { output } = project.start(['--watch', 'benches/locomo'])
  const count = (text) => output().split(text).length - 1
  const until = (read) => expect.poll(read, { timeout: 120_000 })
  await until(() => count('Waiting for file changes')).toBe(1)

  project.write('b.js', adapter('b', 3000))
  await until(() => count('b searches')).toBeGreaterThan(10)
  project.write('b.js', adapter('b', 1))
  await until(() => project.runs().filter(({ manifest }) => manifest.finishedAt).length).toBe(3)
  const [, , replaced, last] = project.runs()
  expect(replaced.summary.complete).toBe(false)
  expect(last.records[0].memories[0].text).toBe('waited 1')
  expect(count('a searches')).toBe(10)
})
