// Run folders on disk, for the pages that read more than one run.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { finishRun } from '../../../reporters/finish.ts'
import { makeRecords, makeRun } from './fixtures.ts'

const FULL = { text: 'Tomas: The marina is full.', turnIds: ['t1'] }
const GOOD = { text: 'Tomas: Good.', turnIds: ['t3'] }
const RAIN = { text: 'Ines: It rains.', turnIds: ['t4'] }
const PIER = { text: 'Ines: I moored it at the pier.', turnIds: ['t2'] }

/** 40 questions. Those for which `isRight` fails lose their evidence, and their hits move. */
export function recordsWhere(isRight) {
  return makeRecords(40, (index) => {
    const correct = isRight(index)
    return {
      correct,
      memories: correct ? [PIER, FULL, GOOD] : [GOOD, FULL, RAIN],
      scores: { accuracy: Number(correct), evidenceRecall: Number(correct), contextTokens: 900 },
    }
  })
}

/** Ends a run in `<root>/harbour/<name>`, as a real one ends. */
export function writeRun(root, name, { records, gate, adapter = 'mine', day = 1, ...more } = {}) {
  const all = records ?? recordsWhere(() => true)
  const { manifest: plain } = makeRun({ records: all })
  const wait = { timeoutMs: 1, pollMs: 1 }
  const manifest = {
    ...plain,
    run: name,
    adapter: { ...plain.adapter, label: adapter, traits: {}, wait },
    git: { commit: `c0ffee${day}`.padEnd(40, '0'), dirty: false },
    startedAt: `2025-01-0${day}T03:04:05.000Z`,
    settings: {},
    resumeKey: '',
    codeHash: '',
    ...more.manifest,
    fingerprint: { ...plain.fingerprint, ...more.fingerprint },
  }
  const folder = join(root, 'harbour', name)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest))
  const lines = all.map((record) => `${JSON.stringify(record)}\n`)
  writeFileSync(join(folder, 'records.jsonl'), lines.join(''))
  return finishRun(folder, { maxErrors: 0, gate: gate && { strictBaseline: false, ...gate } })
}

/** `after` loses every fourth question, which are all temporal, and gains the second. */
export function writeRegression(root, { baseline = (before) => before.folder, ...more } = {}) {
  const before = writeRun(root, 'before', { records: recordsWhere((index) => index !== 1) })
  const after = writeRun(root, 'after', {
    records: recordsWhere((index) => index % 4 !== 0),
    gate: { baseline: baseline(before), ...more },
    day: 2,
  })
  return { before, after }
}
