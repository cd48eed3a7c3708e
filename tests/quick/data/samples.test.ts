import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { loadBuiltInBenchmark } from '../../../src/benchmark/load.ts'
import { listFiles } from '../../../src/data/paths.ts'
import { builtInBenchmarkNames } from '../../../src/support/package.ts'
import { contentsOf, loadPath, samplePath, scratch } from '../../support/scratch.ts'

const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** Writes a JSON or JSONL file again as JSONL, through a replacer. Other files stay. */
function rewriting(replacer) {
  return (text, name) => {
    if (name.endsWith('.csv')) return text
    const items = name.endsWith('.jsonl')
      ? text
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [JSON.parse(text)].flat()
    return items.map((item) => JSON.stringify(item, replacer)).join('\n\n')
  }
}

const SAVINGS = {
  'with a mark and CRLF': (text) => `\ufeff${text.replace(/\r?\n/g, '\r\n')}`,
  'as UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'as JSONL with blank lines and reversed keys': rewriting((_, value) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value,
  ),
  'with numbers and booleans as text': rewriting((_, value) =>
    ['number', 'boolean'].includes(typeof value) ? String(value) : value,
  ),
  'with keywords in capitals': rewriting((key, value) =>
    /^(role|difficulty|(question|conflict|memory)_type)$/.test(key) ? value.toUpperCase() : value,
  ),
  'with full-width roles': (text) => text.replace(/(?<="role": ?")user/g, 'ｕｓｅｒ'),
}

const readFromFiles = builtInBenchmarkNames().filter((name) => name !== 'generated')

describe.each(readFromFiles)('the sample of %s', (name) => {
  async function contentsSaved(save) {
    const { root, write } = scratch()
    cpSync(samplePath(name), root, { recursive: true })
    for (const file of await listFiles(root, ['**/*.{json,jsonl,csv}'])) {
      write(file, save(readFileSync(join(root, file), 'utf8'), file))
    }
    const contents = await contentsOf(await loadPath(await loadBuiltInBenchmark(name), root))
    return JSON.parse(JSON.stringify(contents))
  }

  test.each(Object.keys(SAVINGS))('is the same data when saved %s', async (how) => {
    expect(await contentsSaved(SAVINGS[how])).toEqual(await contentsSaved((text) => text))
  })

  test("is not passed on in reports when it is the user's own file", async () => {
    expect((await contentsSaved((text) => text)).shareable).toBeFalsy()
  })

  test('is the same data whether or not its accents are separate characters', async () => {
    const withAccent = (letter) => (text) => text.replaceAll(' the ', ` th${letter} `)
    expect(await contentsSaved(withAccent('e\u0301'))).toEqual(await contentsSaved(withAccent('é')))
  })
})
