import { truncateSync } from 'node:fs'
import { stringify } from 'csv-stringify/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCsv } from '../../../src/data/csv.ts'
import { MAX_TEXT_BYTES } from '../../../src/support/text-file.ts'
import { SEEDED, scratch, scratchFile } from '../../support/scratch.ts'

const ROWS = [
  { id: '1', text: 'a, "b"; c\nd' },
  { id: '2', text: 'é' },
]
const CLEAN = 'id,text\n1,"a, ""b""; c\nd"\n2,é\n'
const SEMICOLONS = 'id;text\n1;"a, ""b""; c\nd"\n2;é\n'

test.each([
  ['as it is', CLEAN],
  ['with a mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with semicolons', SEMICOLONS],
  ['with a separator hint', `sep=;\r\n${SEMICOLONS}`],
  ['as UTF-16 with tabs', Buffer.from('\ufeffid\ttext\n1\t"a, ""b""; c\nd"\n2\té', 'utf16le')],
  ['with empty rows', `\n${CLEAN}\n,\n  \n,\n`],
  ['with spaces in the header', CLEAN.replace('id,text', ' id , text')],
])('reads a table %s', async (_, content) => {
  expect(await readCsv(scratchFile(content, 'data.csv'))).toEqual(ROWS)
})

test.each([
  ['id,text\n', 'holds no rows'],
  ['id,text\n1,"open', 'is not valid CSV'],
  ['id,text\n1,a\n2,b,c\n', /line 3/],
  ['id,text\n1,a\n2', /line 3/],
  ['id,id\n1,2\n', 'the column "id" appears twice'],
  [Buffer.from(CLEAN, 'latin1'), 'line 4: the text is not UTF-8'],
  ['PK\x03\x04', 'a workbook'],
])('refuses a bad table (%#)', async (content, message) => {
  await expect(readCsv(scratchFile(content, 'data.csv'))).rejects.toThrow(message)
})

test('refuses a file past the limit without reading it', async () => {
  const path = scratchFile(CLEAN, 'data.csv')
  truncateSync(path, MAX_TEXT_BYTES + 1)
  await expect(readCsv(path)).rejects.toThrow('the limit for this kind of file is 256 MB')
})

test('reads back any cells with any usual delimiter', async () => {
  const { write } = scratch()
  const cell = fc.string({ unit: fc.constantFrom(...'a é,;\t"\n\'') })
  const rows = fc.array(
    fc.record({ id: fc.nat().map(String), a: cell, b: cell }, { noNullPrototype: true }),
    { minLength: 1 },
  )
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom(',', ';', '\t'),
    async (rows, delimiter) => {
      const path = write('data.csv', stringify(rows, { header: true, delimiter }))
      expect(await readCsv(path)).toEqual(rows)
    },
  )
  await fc.assert(property, SEEDED)
})

test.each([
  'Answers, March run\n\n',
  'Answers;;\n;;\n',
  'The "best" text\nExported on 15 March\n',
  'sep=,\nText,\n',
])('skips the title %j', async (title) => {
  const read = (table) => readCsv(scratchFile(title + table, 'data.csv'), ['id', 'text'])
  expect(await read(CLEAN)).toEqual(ROWS)
  await expect(read('id,text\n1,a,b\n')).rejects.toThrow(`line ${title.split('\n').length + 1}`)
})
