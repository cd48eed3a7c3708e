import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseDate } from '../../../src/text/dates.ts'
import { SEEDED } from '../../support/scratch.ts'

test.each([
  ['2023/05/30 (Tue) 23:40', '2023-05-30T23:40:00.000Z'],
  ['1:56 pm on 8 May, 2023', '2023-05-08T13:56:00.000Z'],
  ['12:05 am on 1st of January 2024', '2024-01-01T00:05:00.000Z'],
  ['March-15-2024', '2024-03-15T00:00:00.000Z'],
  ['Sep 04, 2025, 18:42:18', '2025-09-04T18:42:18.000Z'],
  ['2024-03-15T14:30:00.123456+05:30', '2024-03-15T09:00:00.123Z'],
  ['2024-03-15 14:30:00 -0800', '2024-03-15T22:30:00.000Z'],
  ['15.03.2024', '2024-03-15T00:00:00.000Z'],
  ['3/15/2024 2:30 PM', '2024-03-15T14:30:00.000Z'],
  ['20240315T143000Z', '2024-03-15T14:30:00.000Z'],
  ['2024年3月15日', '2024-03-15T00:00:00.000Z'],
  ['2023年5月8日 下午1:56', '2023-05-08T13:56:00.000Z'],
  ['2023년 5월 8일 월요일 오전 1:56', '2023-05-08T01:56:00.000Z'],
  ['2023/05/20 (周六) 02:21', '2023-05-20T02:21:00.000Z'],
  ['2023/05/20 (土) 02:21', '2023-05-20T02:21:00.000Z'],
  ['Sat Mar 16 2024 06:30:00 GMT+0800 (China Standard Time)', '2024-03-15T22:30:00.000Z'],
  ['2024-03-16T06:30+08:00[Asia/Shanghai]', '2024-03-15T22:30:00.000Z'],
  ['1710513000', '2024-03-15T14:30:00.000Z'],
  ['1710513000000', '2024-03-15T14:30:00.000Z'],
])('%s is %s', (text, iso) => {
  expect(parseDate(text)).toBe(iso)
})

test.each([
  '',
  'today',
  'May 2023',
  '8 May',
  '14:30',
  '03/04/2024',
  '15/03/24',
  '2023-02-29',
  '2024-13-01',
  '2024-03-15 24:30',
  '2024-03-15 13:00 pm',
  '2024-03-15 14:30 EST',
  '45366',
  `2024-03-15${' '.repeat(1_000_000)}`,
])('%# is not guessed at', (text) => {
  expect(parseDate(text)).toBeUndefined()
})

test('reads back what the platform writes', () => {
  const seconds = fc.integer({ min: 0, max: 4_000_000_000 })
  const long = (locale) =>
    new Intl.DateTimeFormat(locale, { dateStyle: 'full', timeStyle: 'medium', timeZone: 'UTC' })
      .format
  const spellings = [
    (date) => date.toISOString(),
    (date) => date.toUTCString(),
    long('en-US'),
    long('en-GB'),
  ]
  const property = fc.property(seconds, (value) => {
    const date = new Date(value * 1000)
    for (const spell of spellings) expect(parseDate(spell(date))).toBe(date.toISOString())
  })
  fc.assert(property, SEEDED)
})

test('never gives a year that the text lacks', () => {
  const pieces = fc.constantFrom(
    '2021',
    '13',
    '5',
    '31',
    'May',
    'pm',
    '10:20',
    '/',
    '-',
    ' ',
    ' ',
    ',',
  )
  const property = fc.property(fc.array(pieces, { maxLength: 7, size: 'max' }), (parts) => {
    const text = parts.join('')
    const iso = parseDate(text)
    if (iso && !/^\d+$/.test(text.trim())) expect(text).toContain(iso.slice(0, 4))
  })
  fc.assert(property, { ...SEEDED, numRuns: 3000 })
})
