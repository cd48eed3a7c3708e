import { describe, expect, test } from 'vitest'
import { formatComparison } from '../../reporters/comparison.ts'
import { formatHtml } from '../../reporters/html/index.ts'
import { FAILED_GATE, makeComparison, makeRecords, makeRun } from '../quick/reporters/fixtures.ts'
import { comparisonWithText, FOREIGN_TEXTS, runWithText } from '../quick/reporters/foreign-text.ts'
import { overflowOf, PHONE, useBrowser } from './pages.ts'

const open = useBrowser()

function openRun(run = {}, options = {}) {
  return open(formatHtml(makeRun(run)), options)
}

function expectMatches(page, count) {
  return expect.poll(() => page.locator('#matches').innerText()).toMatch(new RegExp(`^${count} of`))
}

function focusedText(page) {
  return page.evaluate(() => document.activeElement.textContent)
}

async function openEveryRow(page) {
  for (const summary of await page.locator('summary').all()) await summary.click()
}

describe('the overview', () => {
  test('draws the headline and the categories to scale, even without JavaScript', async () => {
    const page = await openRun({}, { javaScriptEnabled: false })
    expect(await page.locator('.headline').innerText()).toMatch(/75\.0%.*95% interval.*n = 40/s)
    const temporal = page.locator('.bars li', { hasText: 'temporal' }).first()
    const fill = await temporal.locator('.fill').boundingBox()
    const track = await temporal.locator('.track').boundingBox()
    expect(fill.width / track.width).toBeCloseTo(0.5)
  })

  test('links causes, categories and flips to their questions', async () => {
    const page = await openRun({ summary: { gate: FAILED_GATE } })
    for (const [name, count] of [
      ['never stored', 5],
      ['temporal', 20],
      ['Show the questions that got worse', 2],
    ]) {
      await page.getByRole('link', { name }).click()
      await expectMatches(page, count)
    }
  })

  test('opens for a run in which nothing was scored', async () => {
    const error = { stage: 'search', message: 'The backend is down.' }
    const failed = { status: 'error', error, correct: null, scores: {}, memories: null }
    const page = await openRun({
      records: makeRecords(2, () => ({ ...failed, answer: null, cause: undefined })),
      summary: { complete: false },
    })
    await page.locator('#cases summary').first().click()
    expect(await page.locator('#scores').innerText()).toMatch(/incomplete.*No scores/s)
    expect(await page.locator('#cases .body').innerText()).toContain('search: The backend is down.')
  })
})

describe('the question list', () => {
  test('searches and filters', async () => {
    const page = await openRun()
    await page.getByRole('searchbox').fill('MARINA')
    await expectMatches(page, 10)
    await page.getByLabel('Cause', { exact: true }).selectOption('misused')
    await expectMatches(page, 5)
    await page.getByLabel('Verdict').selectOption('right')
    await expectMatches(page, 0)
  })

  test('shows the gold, answer, verdict, nuggets, evidence and memories of a question', async () => {
    const nuggets = [{ text: 'Names the pier', score: 0.5, reason: 'Only the harbour' }]
    const records = makeRecords(40, () => ({ nuggets }))
    const page = await openRun({ records }, { hash: '#case=talk-2/q32' })
    const text = await page.locator('#cases [open]').innerText()
    expect(text).toMatch(/partly.*never stored.*At pier 32.*In the marina.*It names no pier/s)
    expect(text).toMatch(/0\.5\s+Names the pier\s+Only the harbour/)
    expect(text).toMatch(/I moored it at the pier.*retrieved at rank 2/s)
    expect(text).toMatch(/marina is full.*score 2\.5.*Boat 32 is at pier 32.*evidence/s)
  })

  test('builds only the rows in view of a run as large as LoCoMo, and finds the last', async () => {
    const page = await openRun({ records: makeRecords(1540) })
    expect(await page.locator('#cases summary').count()).toBe(20)
    await page.getByRole('button', { name: 'Show more' }).click()
    expect(await page.locator('#cases summary').count()).toBe(120)
    await page.getByRole('searchbox').fill('boat 1539')
    await expectMatches(page, 1)
  })
})

test('the keyboard alone leads from a search to the evidence in the conversation and back', async () => {
  const page = await openRun()
  async function tabTo(text) {
    await page.keyboard.press('Tab')
    for (let presses = 1; !(await focusedText(page)).includes(text); presses++) {
      expect(presses).toBeLessThan(10)
      await page.keyboard.press('Tab')
    }
    await page.keyboard.press('Enter')
  }
  await page.keyboard.press('/')
  await page.keyboard.type('talk-2/q12')
  await tabTo('moor boat 12')
  await tabTo('Show in the conversation')

  await expect.poll(() => focusedText(page)).toMatch(/^Ines.*I moored it/)
  expect(await page.getByLabel('Conversation', { exact: true }).inputValue()).toBe('talk-2')
  expect(await page.locator('#sessions .evidence').count()).toBe(1)
  expect(await page.locator('#sessions .annotation').innerText()).toContain('the boat has moved')

  await tabTo('q17')
  await expect.poll(() => focusedText(page)).toContain('moor boat 17')
})

describe.each([
  ['report', () => formatHtml(makeRun({ summary: { gate: FAILED_GATE } }))],
  ['comparison', () => formatComparison(makeComparison(), 'html')],
])('the %s', (_, markup) => {
  test("follows the system's theme, and switches", async () => {
    const page = await open(markup(), { colorScheme: 'dark' })
    const brightness = async () => {
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor)
      return Number(/\d+/.exec(colour)[0])
    }
    expect(await brightness()).toBeLessThan(50)
    await page.getByRole('button', { name: 'Dark theme', pressed: true }).click()
    expect(await brightness()).toBeGreaterThan(200)
  })

  test('fits a phone', async () => {
    expect(await overflowOf(await open(markup(), PHONE))).toBe(0)
  })
})

describe('foreign text', () => {
  const text = FOREIGN_TEXTS.filter((each) => !/\p{Cc}/u.test(each)).join(' ')
  const FOREIGN_ELEMENTS = 'img, main script:not([type="application/json"]), h1:text-is("big")'

  test('stays text everywhere in the report', async () => {
    const page = await open(formatHtml(runWithText(text)))
    await openEveryRow(page)
    const shown = await page.locator('.answers .text, .items .text, .annotation').allTextContents()
    expect(shown.length).toBeGreaterThan(20)
    for (const each of shown) expect(each).toContain(text)
    expect(await page.title()).toContain(text)
    expect(await page.locator(FOREIGN_ELEMENTS).count()).toBe(0)
  })

  test('stays text in a comparison', async () => {
    const page = await open(formatComparison(comparisonWithText(text), 'html'))
    expect(await page.locator('h1').textContent()).toContain(text)
    expect(await page.locator(FOREIGN_ELEMENTS).count()).toBe(0)
  })

  test('without spaces does not widen the page on a phone', async () => {
    const page = await open(formatHtml(runWithText('w'.repeat(120))), PHONE)
    await openEveryRow(page)
    expect(await overflowOf(page)).toBe(0)
  })
})
