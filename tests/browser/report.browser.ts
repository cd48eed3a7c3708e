import { describe, expect, test } from 'vitest'
import { formatComparison } from '../../reporters/comparison.ts'
import { formatHtml } from '../../reporters/html/index.ts'
import { FAILED_GATE, makeComparison, makeRecords, makeRun } from '../quick/reporters/fixtures.ts'
import { comparisonWithText, FOREIGN_TEXTS, runWithText } from '../quick/reporters/foreign-text.ts'
import { expectMatches, focusedText, overflowOf, PHONE, useBrowser } from './pages.ts'

const open = useBrowser()

function openRun(run = {}, options = {}) {
  return open(formatHtml(makeRun(run)), options)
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

  test("has the gate's verdict on a phone's first screen", async () => {
    const page = await openRun({ summary: { gate: FAILED_GATE } }, PHONE)
    const { y, height } = await page.getByText('Gate failed').first().boundingBox()
    expect(y + height).toBeLessThan(PHONE.viewport.height / 2)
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

describe('the address', () => {
  const openRows = (page) => page.locator('#cases [open] .question').allInnerTexts()

  test('follows filters, search, question and conversation, through a reload and Back', async () => {
    const page = await openRun()
    await page.getByLabel('Verdict').selectOption('wrong')
    await page.getByRole('searchbox').pressSequentially('talk-2')
    await page.getByText('moor boat 12?').click()
    await page.getByLabel('Conversation', { exact: true }).selectOption('talk-3')
    await page.getByRole('link', { name: 'Details' }).click()
    expect(new URL(page.url()).hash).toBe(
      '#verdict=wrong&text=talk-2&case=talk-2/q12&conversation=talk-3&section=details',
    )

    await page.reload()
    await expectMatches(page, 2)
    expect(await openRows(page)).toEqual(['Where did Ines moor boat 12?'])
    expect(await page.locator('#scenario').inputValue()).toBe('talk-3')
    expect(await page.evaluate(() => document.activeElement.id)).toBe('details')

    await page.goBack()
    await page.goBack()
    await expect.poll(() => page.locator('#scenario').inputValue()).toBe('talk-0')
    await page.goBack()
    await expect.poll(() => openRows(page)).toEqual([])
    await page.goBack()
    await expectMatches(page, 10)
    await page.goBack()
    await expectMatches(page, 40)
  })

  test('leads to a question far down the list, and gives it the focus', async () => {
    const page = await openRun({}, { hash: '#case=talk-4/q39' })
    expect(await focusedText(page)).toContain('moor boat 39')
  })

  test('says what is absent', async () => {
    const page = await openRun()
    for (const [hash, absent, matches] of [
      ['case=q99', 'question “q99”', 0],
      ['group=<b>x', 'category “<b>x”', 0],
      ['verdict=worse', 'verdict “worse”', 0],
      ['conversation=talk-9', 'conversation “talk-9”', 40],
      ['evidence=talk-0/q0&turn=t9', 'turn “t9”', 40],
      ['nowhere', 'part called “nowhere”', 40],
    ]) {
      await page.goto(new URL(`#${hash}`, page.url()).href)
      await expect.poll(() => focusedText(page)).toContain(`This page has no ${absent}`)
      await expectMatches(page, matches)
    }
    await page.getByRole('link', { name: 'Show everything' }).click()
    await expect.poll(() => page.getByRole('alert').count()).toBe(0)
  })
})

describe("a question's row", () => {
  const hash = '#case=talk-0/q0'
  const runWith = (fields) => makeRun({ records: makeRecords(1, () => fields) })

  test('quotes evidence without the conversation, and marks hits by estimate', async () => {
    const run = runWith({
      quotes: [{ sessionId: 'second', turnId: 't2', speaker: 'Ines', text: 'I moored it there.' }],
      memories: [{ text: 'The marina is full' }, { text: 'Her boat is at the pier' }],
      evidenceHits: [1],
      pieces: [{ id: 't2', session: 'second', age: 0, textRank: 2 }],
      queries: [{ text: 'boat place', hits: [1], ms: 3 }],
    })
    const page = await open(formatHtml({ ...run, conversations: [] }), { hash })
    expect(await page.locator('#cases li.evidence').allInnerTexts()).toEqual([
      expect.stringMatching(/Ines: I moored it there.*rank 2 \(estimated\)/s),
      expect.stringMatching(/Her boat is at the pier\s+evidence \(estimated\)/),
    ])
    expect(await page.locator('#cases .body').innerText()).toMatch(
      /boat place\s+found 2 \(evidence/,
    )
  })

  test('links to its annotation, which links back', async () => {
    const quotes = [{ sessionId: 'second', annotation: 'Conflict: the boat has moved.' }]
    const page = await open(formatHtml(runWith({ evidence: undefined, quotes })), { hash })
    await page.getByRole('link', { name: 'Show in the conversation' }).click()
    await page.locator('.annotation.chosen').getByRole('link', { name: 'q0' }).click()
    expect(await focusedText(page)).toContain('moor boat 0')
  })

  test('folds long texts', async () => {
    const memories = [{ text: 'A line\n'.repeat(1000) }]
    const page = await open(formatHtml(runWith({ memories })), { hash })
    const height = async () => (await page.locator('#cases [open]').boundingBox()).height
    expect(await height()).toBeLessThan(800)
    await page.getByRole('button', { name: 'Show all 7,000 characters' }).click()
    expect(await height()).toBeGreaterThan(10_000)
  })

  test('lists the choices', async () => {
    const details = { choices: ['Pier', 'Marina'], chosen: 'b', right: 'a' }
    const page = await open(formatHtml(runWith({ details })), { hash })
    const text = await page.locator('#cases .body').innerText()
    expect(text).toMatch(/Choices\s+a\s+Pier\s+the right one\s+b\s+Marina\s+chosen/)
    expect(text).not.toContain('{')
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
