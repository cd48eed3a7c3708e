import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createProject } from '../../support/project.ts'

// Keeps each turn's longer words in another order, and no ids. It writes down every call.
const REWORDING = `import { appendFileSync } from 'node:fs'
const words = (text) => text.toLowerCase().match(/[a-z]{4,}/g) ?? []
export default { name: 'facts', open() {
  const facts = []
  let count = 0
  return {
    add({ turns }) {
      appendFileSync('calls.txt', 'add\\n')
      if (process.env.LOSSY && count++ % 2 === 0) return
      facts.push(...turns.map(({ text }) => ({ text: words(text).reverse().join(' ') })))
    },
    list: () => facts,
    search({ text, topK }) {
      appendFileSync('calls.txt', topK + '\\n')
      if (process.env.FAILING && topK === 1) throw new Error('Not now.')
      const fit = (fact) => words(text).filter((word) => fact.text.includes(word)).length
      return facts.toSorted((a, b) => fit(b) - fit(a)).slice(0, topK)
    },
  }
} }`

function factsProject(options) {
  return createProject({
    options: { adapter: './facts.js', split: 'sample', until: 'search', topK: 5, ...options },
    files: { 'facts.js': REWORDING },
  })
}

const countCalls = (project, name) =>
  project
    .read('calls.txt')
    .split('\n')
    .filter((line) => line === name).length

test('a store that rewords and has no ids is gated, and its misses are explained', async () => {
  const project = factsProject({ contextBudget: 100 })
  await project.vitest(['benches/locomo'])
  const first = project.lastRun()
  expect(first.summary.headline).toBe('textRecall')
  expect(first.summary.metrics.textRecall.value).toBeGreaterThan(0.4)
  expect(first.records.every(({ scores }) => scores.contextTokens <= 100)).toBe(true)

  const gated = { MEMTRIAL_BASELINE: first.folder, MEMTRIAL_PROBE_DEPTH: '50' }
  expect((await project.vitest(['benches/locomo'], gated)).code).toBe(0)
  const probed = project.lastRun()
  const scoresOf = ({ records }) => records.map(({ scores }) => scores)
  expect(scoresOf(probed)).toEqual(scoresOf(first))
  expect(countCalls(project, '50')).toBe(first.records.filter(({ cause }) => cause).length)
  expect(probed.read('report.md')).toContain('A top-k of 50')

  const lossy = await project.vitest(['benches/locomo'], { ...gated, LOSSY: '1' })
  expect(lossy.code).toBe(1)
  expect(lossy.output).toMatch(/never stored[\s\S]*textRecall is 0\.\d+ against/)
})

test('a list of top-k values ingests once, searches with each, and ends in one table', async () => {
  const project = factsProject({ topK: [1, 5], run: 'k' })
  const { code, output } = await project.vitest(['benches/locomo'])
  expect(code).toBe(0)
  const [five, one] = project.runs()
  expect([five, one].map(({ manifest }) => manifest.run)).toEqual(['k-top-k-5', 'k-top-k-1'])
  expect(countCalls(project, 'add')).toBe(five.summary.ingested.sessions)
  expect(countCalls(project, '1')).toBe(one.records.length)
  expect(one.records.every(({ memories }) => memories.length === 1)).toBe(true)
  expect(one.summary.metrics.textRecall.value).toBe(five.summary.metrics.recallAt1.value)
  expect(output).toMatch(/Top-k +textRecall.*\n +facts +1 .*\n +facts +5 /)
  expect(output).not.toContain('Category')
  expect(readdirSync(project.path('results', 'leaderboards'))).toHaveLength(3)
})

test('a sweep whose searches failed is finished by the same command', async () => {
  const project = factsProject({ topK: [1, 5], limit: 3, retries: 0 })
  expect((await project.vitest(['benches/locomo'], { FAILING: '1' })).code).toBe(2)
  expect((await project.vitest(['benches/locomo'])).code).toBe(0)
  expect(project.runs().map(({ summary }) => summary.complete)).toEqual([true, true])
})
