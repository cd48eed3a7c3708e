import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { formatComparison } from '../../reporters/comparison.ts'
import { writeHistory } from '../../reporters/history/write.ts'
import { compareRuns } from '../../src/analysis/compare/compare.ts'
import { readHistory } from '../../src/analysis/compare/history.ts'
import { createBaseline, saveBaseline } from '../../src/analysis/gate/baseline.ts'
import { FOREIGN_TEXTS } from '../quick/reporters/foreign-text.ts'
import { recordsWhere, writeRegression, writeRun } from '../quick/reporters/run-folders.ts'
import { scratch } from '../support/scratch.ts'
import { expectMatches, focusedText, overflowOf, PHONE, useBrowser } from './pages.ts'

const open = useBrowser()

async function expectBothSides(page) {
  await page.getByRole('link', { name: '10 worse' }).click()
  await expectMatches(page, 10)
  await page.getByText('moor boat 4?').click()
  const texts = (selector) => page.locator(`#cases [open] ${selector}`).allInnerTexts()
  expect(await texts('.sides > div')).toEqual([
    expect.stringMatching(/right\s+Pier 4/),
    expect.stringMatching(/wrong\s+In the marina/),
  ])
  expect(await texts('.scores .changed')).toEqual(['accuracy 1 → 0', 'evidenceRecall 1 → 0'])
  expect(await texts('.moves li')).toEqual([
    expect.stringMatching(/↑ was 3\s+Tomas: Good/),
    expect.stringMatching(/same\s+Tomas: The marina/),
    expect.stringMatching(/entered\s+Ines: It rains/),
    expect.stringMatching(/left\s+Ines: I moored.*evidence · was at rank 1/s),
  ])
  expect(await overflowOf(page)).toBe(0)
}

describe('a gated report', () => {
  const reportOf = ({ after }) => pathToFileURL(join(after.folder, 'report.html'))

  test('shows both sides of a question against a run folder', async () => {
    await expectBothSides(await open(reportOf(writeRegression(scratch().root)), PHONE))
  })

  test('shows the scores of a baseline file', async () => {
    const { root } = scratch()
    const baseline = (before) => {
      saveBaseline(join(root, 'main.json'), createBaseline(before))
      return join(root, 'main.json')
    }
    const page = await open(reportOf(writeRegression(root, { baseline })), {
      hash: '#case=talk-4/q4',
    })
    expect(await page.locator('#cases .body').innerText()).toMatch(/scores only.*accuracy 1 → 0/s)
  })
})

describe('a comparison', () => {
  function openComparison({ root, write }, runs, options) {
    const file = write('board.html', formatComparison(compareRuns(runs), 'html', root))
    return open(pathToFileURL(file), options)
  }

  test("shows any pair's changes, keeps the pair in the address, and leads to the reports", async () => {
    const folder = scratch()
    const { before, after } = writeRegression(folder.root)
    const rival = writeRun(folder.root, 'rival', { adapter: 'rival' })
    const page = await openComparison(folder, [before, after, rival])
    await expectBothSides(page)

    await page.getByLabel('Change', { exact: true }).selectOption('')
    await page.getByLabel('Category', { exact: true }).selectOption('')
    await page.getByLabel('Pair of runs').selectOption('from before to rival')
    await page.reload()
    await expectMatches(page, 1)
    await page
      .getByRole('region', { name: 'Leaderboard' })
      .getByRole('link', { name: 'rival' })
      .click()
    await expect.poll(() => page.title()).toContain('rival on Harbour')
  })

  test.each([{}, PHONE])(
    'keeps crowded labels apart, each at its dot or its line',
    async (screen) => {
      const folder = scratch()
      const runs = Array.from({ length: 7 }, (_, at) =>
        writeRun(folder.root, `r${at}`, {
          adapter: `adapter-${at}`,
          records: recordsWhere((index) => index >= at),
        }),
      )
      const page = await openComparison(folder, runs, screen)
      const faultsOfLabels = (points) => {
        const boxOf = (point, part) => point.querySelector(part).getBoundingClientRect()
        const touch = (a, b, gap) =>
          a.left < b.right + gap &&
          b.left < a.right + gap &&
          a.top < b.bottom + gap &&
          b.top < a.bottom + gap
        return points.filter((point) => {
          const [label, dot, leader] = ['text', 'circle', '.leader'].map((part) =>
            boxOf(point, part),
          )
          const isTied = touch(label, dot, 8) || (touch(label, leader, 4) && touch(leader, dot, 1))
          return (
            !isTied ||
            points.some((other) => other !== point && touch(label, boxOf(other, 'text'), -1))
          )
        }).length
      }
      expect(await page.locator('.labelled .point').count()).toBe(7)
      await expect.poll(() => page.locator('.labelled .point').evaluateAll(faultsOfLabels)).toBe(0)
      expect(await overflowOf(page)).toBe(0)
    },
  )
})

describe('the page of all runs', () => {
  function openHistory(root, options) {
    writeHistory(readHistory(root), join(root, 'index.html'), {})
    return open(pathToFileURL(join(root, 'index.html')), options)
  }

  test('leads from a trend to a run, its comparison and its report', async () => {
    const { root } = scratch()
    writeRegression(root)
    writeRun(root, 'deeper', { day: 3, fingerprint: { topK: 50 } })
    const page = await openHistory(root)
    await page.getByLabel('Metric').selectOption('Evidence recall')
    await page.reload()
    const trend = page.locator('.trend:visible')
    expect(await trend.getByRole('img').getAttribute('aria-label')).toContain('Evidence recall')
    expect(await trend.locator('.legend li').allInnerTexts()).toEqual([
      'mine top-k 20',
      'mine top-k 50',
    ])

    await trend.locator('circle').nth(1).click()
    expect(await focusedText(page)).toMatch(
      /after.*2025-01-02.*c0ffee2.*75\.0%.*-22\.5 points.*Gate failed/s,
    )
    await page.locator('.chosen').getByRole('link', { name: 'Compare' }).click()
    await expectMatches(page, 11)
    await page.goBack()
    await page.locator('.chosen').getByRole('link', { name: 'Report' }).click()
    await expect.poll(() => page.title()).toContain('mine on Harbour')
  })

  test('fits a phone, keeps names as text, and says that a run is absent', async () => {
    const { root } = scratch()
    const adapter = FOREIGN_TEXTS.slice(0, 4).join('')
    for (const day of [1, 2]) writeRun(root, `run-${day}`, { adapter, day })
    const page = await openHistory(root, { ...PHONE, hash: '#run=gone' })
    expect(await page.locator('.runs .name b').allTextContents()).toEqual([adapter, adapter])
    expect(await focusedText(page)).toContain('This page has no run “gone”')
    expect(await overflowOf(page)).toBe(0)
  })
})
