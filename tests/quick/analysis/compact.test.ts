import { appendFileSync, cpSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { compactRecords } from '../../../src/analysis/compact.ts'
import { readManifest, readRecords } from '../../../src/results/run-folder.ts'

const FIXTURE = join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1', 'run')
const RECORDS = [...readRecords(FIXTURE)]

const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')

/** A run of the fixture's cases that has written nothing yet. */
function startRun() {
  const folder = mkdtempSync(join(inject('sandbox'), 'compact-'))
  cpSync(join(FIXTURE, 'manifest.json'), join(folder, 'manifest.json'))
  const path = join(folder, 'records.jsonl')
  return {
    path,
    compact: () => compactRecords(folder, readManifest(folder)),
    write: (text) => appendFileSync(path, text),
  }
}

function expectCompacted({ path, compact }, expected) {
  const records = compact()
  expect(records.map(({ answer }) => answer)).toEqual(expected.map(({ answer }) => answer))
  expect(readFileSync(path, 'utf8')).toBe(linesOf(expected))
}

test("each case's last record is kept, in the data set's order", () => {
  const run = startRun()
  const final = RECORDS.map((record) => ({ ...record, answer: `${record.answer} é 猫 🐈` }))
  run.write(linesOf([...RECORDS.slice(0, 2), ...final.toReversed()]))
  expectCompacted(run, final)
})

test('a garbled line and a torn last line are dropped', () => {
  const run = startRun()
  run.write(`\0\0\n${linesOf(RECORDS)}{"id":"c0/q000","ans`)
  expectCompacted(run, RECORDS)
})

test('a missing record is an error that leaves the file as it was', () => {
  const run = startRun()
  const text = linesOf(RECORDS.slice(0, -1).toReversed())
  run.write(text)
  expect(() => run.compact()).toThrow('has no record of c0/q009')
  expect(readFileSync(run.path, 'utf8')).toBe(text)
})
