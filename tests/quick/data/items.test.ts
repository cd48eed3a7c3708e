import { appendFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { z } from 'zod'
import { dateField, integerField } from '../../../src/data/fields.ts'
import { indexItems, readItems } from '../../../src/data/items.ts'
import { createJsonSplitter, MAX_ITEM_BYTES } from '../../../src/data/json-splitter.ts'
import { isUserError } from '../../../src/support/errors.ts'
import { SEEDED, scratch, scratchFile } from '../../support/scratch.ts'

const schema = z.object({ id: integerField, text: z.string(), time: dateField })
const ITEMS = [
  { id: 1, text: 'Café "Ø" \\ {[ 🙂', time: '2024-03-15T00:00:00.000Z' },
  { id: 2, text: 'two\nlines ]}', time: '2024-03-16T14:30:00.000Z' },
]
const PRETTY = JSON.stringify(ITEMS, null, 2)
const LINES = ITEMS.map((item) => JSON.stringify(item))

const ENCODINGS = {
  'UTF-8': (text) => text,
  'UTF-8 with a mark': (text) => `\ufeff${text}`,
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
}

const read = (content) => readItems(scratchFile(content), schema)

describe('files as people save them', () => {
  test.each([
    ...Object.entries(ENCODINGS).map(([name, encode]) => [name, encode(PRETTY)]),
    ['CRLF', PRETTY.replaceAll('\n', '\r\n')],
    ['JSONL with blank lines', `\n${LINES.join('\r\n\r\n')}\n\n`],
    ['objects cut from the array', `${LINES.join(',\n')},\n`],
    ['reordered keys', JSON.stringify(ITEMS, ['time', 'text', 'id'])],
    ['numbers as text', PRETTY.replace(/"id": (\d)/g, '"id": "$1"')],
    ['another date spelling', PRETTY.replace(ITEMS[0].time, 'March 15, 2024')],
  ])('%s gives the same items and hash', async (_, content) => {
    expect(await read(content)).toEqual({ items: ITEMS, hash: (await read(PRETTY)).hash })
  })

  test('a changed value changes the hash', async () => {
    expect((await read(PRETTY.replace('two', 'too'))).hash).not.toBe((await read(PRETTY)).hash)
  })

  test.each([
    ['', 'holds no items'],
    ['[]', 'holds no items'],
    [PRETTY.slice(0, -20), /line 7: the file ends inside the item/],
    [PRETTY.slice(0, -1), /ends before its closing "]"/],
    [PRETTY.replace('"id": 2', '"id": 2,'), /line 8: not valid JSON/],
    [PRETTY.replace('"id": 2', '"id": NaN'), /line 7 or below: not valid JSON.*NaN/],
    [`${LINES[0]}\n{"id": 2, "text": "open\n`, /line 2: a string is not closed/],
    [`${LINES[0]}\n{"id": 2}`, /line 2 \(item 2\): text is missing; time is missing/],
    [
      PRETTY.replace(ITEMS[0].time, '03/04/2024'),
      /line 2 \(item 1\): the date "03\/04\/2024" could be/,
    ],
    ['id,text\n1,a', /found "i" where an object should start/],
    ['version https://git-lfs.github.com/spec/v1\noid sha256:0\n', 'is a Git LFS pointer'],
    ['\n<!doctype html><h1>404</h1>', 'is an HTML page'],
    [Buffer.from(PRETTY, 'utf16le'), /UTF-16 without a byte order mark.*Save it as UTF-8/],
    [Buffer.from(PRETTY, 'utf16le').swap16(), 'UTF-16 without a byte order mark'],
    [Buffer.from('\xff\xfe\0\0[\0\0\0]\0\0\0', 'latin1'), 'UTF-32'],
    [Buffer.from('PK\x03\x04\0\0'), 'is a ZIP archive'],
    [gzipSync(PRETTY), 'compressed with gzip'],
    [Buffer.from(PRETTY, 'latin1'), /line 4: the text is not UTF-8/],
    [`{"a":${'['.repeat(100_000)}`, 'deeper than the limit of 100 levels'],
  ])('a bad file (%#) is refused with %s', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message)
  })

  test('a missing file and a folder are named as such', async () => {
    const { root } = scratch()
    await expect(readItems(`${root}/none.json`, schema)).rejects.toThrow('does not exist')
    await expect(readItems(root, schema)).rejects.toThrow('is a folder')
  })
})

describe('the splitter', () => {
  const objects = fc.array(
    fc.record({ text: fc.string({ unit: 'grapheme' }), value: fc.jsonValue() }),
    {
      minLength: 1,
      maxLength: 5,
    },
  )
  const layouts = fc.constantFrom(
    (items) => JSON.stringify(items),
    (items) => JSON.stringify(items, null, '\t'),
    (items) => items.map((item) => JSON.stringify(item)).join('\r\n'),
  )

  test('finds what JSON.parse finds, wherever the chunks end', () => {
    const property = fc.property(
      objects,
      layouts,
      fc.integer({ min: 1, max: 9 }),
      (items, layOut, size) => {
        const bytes = Buffer.from(layOut(items))
        const splitter = createJsonSplitter('data.json')
        const found = []
        for (let at = 0; at < bytes.length; at += size)
          found.push(...splitter.push(bytes.subarray(at, at + size)))
        splitter.end()
        expect(
          found.map(({ start, end }) => JSON.parse(bytes.toString('utf8', start, end))),
        ).toEqual(JSON.parse(JSON.stringify(items)))
      },
    )
    fc.assert(property, SEEDED)
  })

  test('reads any items back in any encoding', async () => {
    const { write } = scratch()
    const encodings = fc.constantFrom(...Object.values(ENCODINGS))
    const property = fc.asyncProperty(
      objects,
      layouts,
      encodings,
      async (items, layOut, encode) => {
        const read = await readItems(write('data.json', encode(layOut(items))), z.unknown())
        expect(JSON.stringify(read.items)).toBe(JSON.stringify(items))
      },
    )
    await fc.assert(property, SEEDED)
  })

  test('never takes a cut array for a whole one', async () => {
    const { write } = scratch()
    const property = fc.asyncProperty(objects, fc.nat(), async (items, cut) => {
      const bytes = Buffer.from(JSON.stringify(items))
      const path = write('data.json', bytes.subarray(0, cut % bytes.length))
      await expect(readItems(path, z.unknown())).rejects.toSatisfy(isUserError)
    })
    await fc.assert(property, SEEDED)
  })

  test('refuses an item as soon as it passes the size limit', () => {
    const splitter = createJsonSplitter('data.json')
    const chunk = Buffer.alloc(MAX_ITEM_BYTES / 16, 'x')
    splitter.push(Buffer.from('{"text":"'))
    for (let count = 0; count < 15; count++) splitter.push(chunk)
    expect(() => splitter.push(chunk)).toThrow('passes the limit of 128 MB')
  })
})

describe('an index', () => {
  const items = Array.from({ length: 30 }, (_, id) => ({
    ...ITEMS[0],
    id,
    text: 'é🙂\\'.repeat(9000),
  }))

  test.each(['UTF-8', 'UTF-16 BE'])(
    'of a big %s file is built once, and reads single items',
    async (encoding) => {
      const { write, cacheDir } = scratch()
      const path = write('big.json', ENCODINGS[encoding](JSON.stringify(items)))
      const describe = vi.fn((item) => item.id)
      const options = { path, cacheDir, schema, version: 1, describe }
      await indexItems(options)
      const index = await indexItems(options)
      expect(describe).toHaveBeenCalledTimes(30)
      expect(index.entries).toEqual(items.map(({ id }) => id))
      expect(index.read(29)).toEqual(items[29])

      await indexItems({ ...options, version: 2 })
      expect(describe).toHaveBeenCalledTimes(60)
    },
  )

  test('notices that its file has changed', async () => {
    const { write, cacheDir } = scratch()
    const path = write('big.jsonl', items.map((item) => JSON.stringify(item)).join('\n'))
    const options = { path, cacheDir, schema, version: 1, describe: (item) => item.id }
    const before = await indexItems(options)
    appendFileSync(path, `\n${LINES[1]}`)
    expect(() => before.read(0)).toThrow('changed while it was in use')
    expect((await indexItems(options)).entries).toHaveLength(31)
  })
})
