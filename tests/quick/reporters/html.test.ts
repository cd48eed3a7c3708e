import { expect, test } from 'vitest'
import { formatHtml } from '../../../reporters/html/index.ts'
import { makeRecords, makeRun } from './fixtures.ts'

const PART_BYTES = 10_000_000

function pageOf(run) {
  const page = [...formatHtml(run)].join('')
  const json = (id) => new RegExp(`id="${id}">(.*?)</script>`, 's').exec(page)[1]
  return {
    page,
    cases: JSON.parse(json('case-data')),
    conversations: JSON.parse(json('conversation-data')),
  }
}

function longText(mark) {
  return `${mark} `.padEnd(7000, 'x')
}

test('holds every case, and each repeated memory once', () => {
  const { page, cases } = pageOf(makeRun())
  expect(cases).toHaveLength(40)
  expect(cases[1].hits[0]).toEqual([0, 2.5])
  expect(page).toContain('Nothing is left out for size')
})

test('writes before it has read all records', () => {
  const run = makeRun({ records: makeRecords(1000) })
  let read = 0
  function* records() {
    for (const record of run.records) {
      read += 1
      yield record
    }
  }
  formatHtml({ ...run, records: records() }).next()
  expect(read).toBeLessThan(200)
})

test('says how to get the conversations where they are left out', () => {
  const { page } = pageOf({ ...makeRun(), conversations: [] })
  expect(page).toMatch(/Not in this file: 5 conversations.*MEMTRIAL_REPORT_CONVERSATIONS/)
  expect(page).not.toContain('I moored it')
})

test('past the limit, every question keeps its best memories', () => {
  const records = makeRecords(100, (index) => ({
    memories: Array.from({ length: 20 }, (_, rank) => ({ text: longText(`${index}-${rank}`) })),
  }))
  const { page, cases } = pageOf(makeRun({ records }))
  const shown = cases.reduce((sum, { hits }) => sum + hits.length, 0)
  expect(page.length).toBeLessThan(PART_BYTES * 1.02)
  expect(Math.min(...cases.map(({ hits }) => hits.length))).toBe(14)
  expect(cases[99].hits[0][0].text).toMatch(/^99-0 /)
  expect(page).toContain(`Left out here: ${2000 - shown} retrieved memories.`)
})

test('past the limit, every conversation keeps its evidence', () => {
  const run = makeRun()
  const filler = Array.from({ length: 400 }, (_, at) => ({
    id: `filler-${at}`,
    turns: [{ id: `f${at}`, role: 'user', text: longText(at) }],
  }))
  const evidence = { id: 'last', turns: [{ id: 't2', role: 'user', text: longText('pier') }] }
  const { page, conversations } = pageOf({
    ...run,
    conversations: run.conversations.map(({ scenario }) => ({
      scenario,
      sessions: [...filler, evidence],
    })),
  })
  expect(page.length).toBeLessThan(PART_BYTES * 1.02)
  expect(conversations.map(({ sessions }) => sessions.at(-1).id)).toEqual(Array(5).fill('last'))
  expect(page).toMatch(/Left out here: \d+ sessions/)
})

test('past the limit, the last questions are left out and the scores still cover them', () => {
  const records = makeRecords(1500, () => ({ answer: 'x'.repeat(9000) }))
  const { page, cases } = pageOf(makeRun({ records }))
  expect(page.length).toBeLessThan(PART_BYTES * 1.03)
  expect(cases[0].answer).toHaveLength(8000)
  expect(page).toMatch(new RegExp(`Left out here: ${1500 - cases.length} questions, the end of`))
  expect(page).toContain('n = 1,500')
})
