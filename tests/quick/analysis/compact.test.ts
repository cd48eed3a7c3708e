import { appendFileSync, cpSync, mkdtempSync, readFileSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { createCompactor } from '../../../src/analysis/compact.ts'
import { readRecords } from '../../../src/results/run-folder.ts'

const FIXTURE = join(import.meta.dirname, '..', '..', 'fixtures', 'format-v1', 'run')
const RECORDS = [...readRecords(FIXTURE)]

const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')

/** A run of the fixture's cases that has written nothing yet. */
function startRun() {
  const folder = mkdtempSync(join(inject('sandbox'), 'compact-'))
  cpSync(join(FIXTURE, 'manifest.json'), join(folder, 'manifest.json'))
  const path = join(folder, 'records.jsonl')
  return { path, compactor: createCompactor(folder), write: (text) => appendFileSync(path, text) }
}

function expectCompacted({ path, compactor }, expected) {
  const { records, whole } = compactor.compact()
  expect(records.map(({ answer }) => answer)).toEqual(expected.map(({ answer }) => answer))
  expect([...whole]).toEqual(expected)
  expect(readFileSync(path, 'utf8')).toBe(linesOf(expected))
}

test.each([7, 97, 5000])('reading ahead after every %i bytes loses no record', (step) => {
  const run = startRun()
  const final = RECORDS.map((record) => ({ ...record, answer: `${record.answer} é 猫 🐈` }))
  const bytes = Buffer.from(linesOf([...RECORDS.slice(0, 2), ...final.toReversed()]))
  for (let start = 0; start < bytes.length; start += step) {
    run.compactor.readAhead()
    run.write(bytes.subarray(start, start + step))
  }
  expectCompacted(run, final)
})

test('a line that a full disk cut short may be taken back and replaced', () => {
  const run = startRun()
  const [first, ...rest] = RECORDS
  run.write(linesOf(rest))
  run.write(JSON.stringify({ ...first, answer: 'taken back' }))
  run.compactor.readAhead()
  truncateSync(run.path, Buffer.byteLength(linesOf(rest)))
  run.write(linesOf([first]))
  expectCompacted(run, RECORDS)
})

test('a garbled line and a torn last line are dropped', () => {
  const run = startRun()
  run.write(`\0\0\n${linesOf(RECORDS)}{"id":"c0/q000","ans`)
  run.compactor.readAhead()
  expectCompacted(run, RECORDS)
})

test('a file that outgrows what is held in memory comes out the same', () => {
  const run = startRun()
  const [first, ...rest] = RECORDS
  run.write(linesOf(rest))
  run.compactor.readAhead()
  run.write(linesOf([{ ...first, answer: 'x'.repeat(21_000_000) }, first]))
  expectCompacted(run, RECORDS)
})

test('a missing record is an error that leaves the file as it was', () => {
  const run = startRun()
  const text = linesOf(RECORDS.slice(0, -1).toReversed())
  run.write(text)
  expect(() => run.compactor.compact()).toThrow('has no record of c0/q009')
  expect(readFileSync(run.path, 'utf8')).toBe(text)
})
