import { readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { locomoFile } from '../support/fixtures.ts'
import { createProject } from '../support/project.ts'
import { serve } from '../support/server.ts'
import { launchChromium } from './chromium.js'

// It keeps only the first session, and cannot list what it has.
const adapter = (name, search = 'return memories') => `export default { name: '${name}', open() {
  let memories
  return {
    add({ turns }) { memories ??= turns.map(({ id, text }) => ({ text, turnIds: [id] })) },
    async search({ text }) {
      ${search}
    },
  }
} }`

const browser = await launchChromium()
afterAll(() => browser.close())

function projectWith(options, files = {}) {
  return createProject({
    options: { adapter: './mine.js', dataset: 'data.json', ...options },
    files: { 'data.json': locomoFile(1), 'mine.js': adapter('mine'), ...files },
    env: { CI: '' },
  })
}

async function open(url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  onTestFinished(() => page.close())
  await page.route(/^https:/, (route) => route.abort())
  await page.goto(url)
  const row = (text) => page.getByTestId('results-panel').getByText(text).first()
  return { page, row }
}

async function openLive(project, args = []) {
  const ui = project.start(['--ui', '--watch', '--open=false', 'benches/locomo', ...args])
  const address = () => /Vitest UI: (\S+)/.exec(ui.output())?.[1]
  await expect.poll(address, { timeout: 60_000 }).toBeDefined()
  return { ui, ...(await open(address())) }
}

test('the live UI shows the scores, a red gate, the fallbacks and the report, also under -t', async () => {
  const slow = adapter('mine', 'await new Promise((r) => setTimeout(r, 3000)); return memories')
  const project = projectWith({ thresholds: { contextTokens: 1 } }, { 'mine.js': slow })
  const { page, row } = await openLive(project, ['-t', 'temporal'])
  await row(/^Gate failed on 5 of 10 questions: contextTokens/).waitFor()
  const scores = await row(/^accuracy \d.*evidenceRecall 100.0%/).boundingBox()
  expect(scores.y).toBeLessThan((await row(/q000/).boundingBox()).y)
  await row(/^Fell back to the extractive answerer and the lexical judge/).waitFor()
  await row(/^Report: results\/locomo\/.*report.html/).waitFor()
  await row(/^Gate failed/).click()
  await page.getByText('GateError').waitFor()
})

test('a case has the cause of its record, and is readable without scrolling sideways', async () => {
  const project = projectWith(
    {},
    { 'mine.js': adapter('mine').replace('async search', 'list: () => memories, async search') },
  )
  const { page, row } = await openLive(project)
  await row(/^No gate/).waitFor()
  const search = page.getByPlaceholder(/Search/)
  await search.fill('tag:single-hop')
  await row(/q009/).click()
  const firstCase = async () =>
    (await row(/q005/).boundingBox()).y - (await row(/^c0$/).boundingBox()).y
  await expect.poll(firstCase).toBeLessThan(40)
  const sheet = page.locator('pre', { hasText: 'WrongAnswer' })
  expect(await sheet.textContent()).toMatch(
    /cause: never stored[\s\S]*Gold +shelf 9[\s\S]*Missed +D2:5 Ben: The mirror0/,
  )
  expect(await sheet.evaluate((pre) => pre.scrollWidth <= pre.clientWidth)).toBe(true)

  await search.fill('tag:temporal')
  await row(/q000/).click()
  await page.locator('pre', { hasText: /Hits +1\. \(evidence\) The kettle0/ }).waitFor()
})

test('a run that stopped is red in the static UI, and says why', async () => {
  const project = projectWith({}, { 'mine.js': adapter('mine', 'return []') })
  await project.vitest(['benches/locomo', '--reporter=html', '--outputFile=html/index.html'])
  const { url } = await serve((request, response) => {
    const path = request.url === '/' ? 'index.html' : request.url
    const type = { '.js': 'text/javascript', '.css': 'text/css' }[extname(path)]
    try {
      const body = readFileSync(project.path('html', path))
      response.writeHead(200, type && { 'content-type': type }).end(body)
    } catch {
      response.writeHead(404).end()
    }
  })
  const { page, row } = await open(url)
  await row(/^Stopped: The first 10 searches were all empty/).click()
  await page.getByText('RunError').waitFor()
})

test('a mistyped option that is saved meanwhile gives our message, and can be corrected', async () => {
  const project = projectWith({ topK: 5 })
  const { ui, row } = await openLive(project)
  await row(/^No gate/).waitFor()
  const config = project.read('vitest.config.js')
  project.write('vitest.config.js', config.replace('topK', 'topKK'))
  await expect.poll(ui.output, { timeout: 60_000 }).toMatch(/topKK.*topK/s)
  expect(ui.output()).not.toContain('undefined')
  project.write('vitest.config.js', config)
  await expect.poll(() => ui.output().match(/No gate/g).length, { timeout: 60_000 }).toBe(2)
})
