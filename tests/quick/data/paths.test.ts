import { symlinkSync } from 'node:fs'
import { join, sep } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { pathInside, resolveDataFile } from '../../../src/data/paths.ts'
import { SEEDED, scratch } from '../../support/scratch.ts'

test.each(['../x', 'a/../../x', '..\\x', '/x', 'C:\\x', 'C:x', '\\\\host\\share\\x', 'a\0'])(
  '%j cannot leave its folder',
  (path) => {
    expect(() => pathInside(scratch().root, path)).toThrow('leads out of')
  },
)

test.each(['a/b.json', 'a\\b.json', './a/c/../b.json'])('%j stays inside', (path) => {
  const { root } = scratch()
  expect(pathInside(root, path)).toBe(join(root, 'a', 'b.json'))
})

test('no path that is accepted lies outside', () => {
  const folder = join(scratch().root, 'set')
  const pieces = fc.array(fc.constantFrom('..', '.', 'a', 'set', '/', '\\', 'C:'))
  const property = fc.property(pieces, (parts) => {
    let path = folder
    try {
      path = pathInside(folder, parts.join(''))
    } catch (error) {
      expect(error.message).toContain('leads out of')
    }
    expect(`${path}${sep}`.startsWith(`${folder}${sep}`)).toBe(true)
  })
  fc.assert(property, { ...SEEDED, numRuns: 1000 })
})

test("a link cannot lead out, except into the Hugging Face cache's own blobs", () => {
  const snapshot = `repo/snapshots/${'a'.repeat(40)}`
  const { root } = scratch({ 'other/x.json': '', 'repo/blobs/x.json': '', [`${snapshot}/y`]: '' })
  const folder = join(root, snapshot)
  symlinkSync(join(root, 'other'), join(folder, 'out'), 'junction')
  symlinkSync(join(root, 'repo', 'blobs'), join(folder, 'in'), 'junction')
  expect(() => pathInside(folder, 'out/x.json')).toThrow('leads out of')
  expect(pathInside(folder, 'in/x.json')).toBe(join(folder, 'in', 'x.json'))
})

test('a folder stands for its one data file', async () => {
  const { root } = scratch({ 'deep/Wanted.JSON': '', 'a.csv': '', 'b.csv': '' })
  expect(await resolveDataFile(root, ['*.json', '*.csv'])).toBe(join(root, 'deep', 'Wanted.JSON'))
  await expect(resolveDataFile(root, ['*.csv'])).rejects.toThrow(
    'several data files (a.csv, b.csv)',
  )
  await expect(resolveDataFile(root, ['*.jsonl'])).rejects.toThrow('holds no file like *.jsonl')
})
