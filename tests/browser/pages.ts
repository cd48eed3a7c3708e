import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { writeAtomically } from '../../src/support/disk.ts'
import { launchChromium } from './chromium.js'

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true }

/** Gives a function that opens markup, or a file's URL. An error or a request fails the test. */
export function useBrowser() {
  let browser: Browser
  beforeAll(async () => {
    browser = await launchChromium()
  })
  afterAll(() => browser?.close())

  return async (markup, { hash = '', ...options } = {}) => {
    const folder = mkdtempSync(join(tmpdir(), 'memtrial-page-'))
    const file = join(folder, 'report.html')
    if (!(markup instanceof URL)) writeAtomically(file, markup)
    const url = markup instanceof URL ? markup.href : pathToFileURL(file).href
    const page = await browser.newPage({ offline: true, ...options })
    const faults = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()))
    page.on('request', (request) => !request.isNavigationRequest() && faults.push(request.url()))
    onTestFinished(async () => {
      await page.close()
      rmSync(folder, { recursive: true })
      expect(faults).toEqual([])
    })
    await page.goto(url + hash)
    return page
  }
}

/** How far the page reaches beyond the screen's width. */
export async function overflowOf(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth)
  return width - page.viewportSize().width
}

export function expectMatches(page, count) {
  return expect.poll(() => page.locator('#matches').innerText()).toMatch(new RegExp(`^${count} of`))
}

export function focusedText(page) {
  return page.evaluate(() => document.activeElement.textContent)
}
