import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { Manifest } from '../contract/manifest.ts'
import type { CaseRecord, SlimRecord } from '../contract/record.ts'
import { parseEntry } from '../results/ledger.ts'
import { type Place, readLineAt, readLines } from '../results/lines.ts'
import { FILES, slim } from '../results/run-folder.ts'
import { writeAtomically } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'
import { createRefiner } from './diagnosis/refine.ts'

interface Entry extends Place {
  record: SlimRecord
}

/**
 * Rewrites records.jsonl with one line per case, in data-set order, adding what only the whole run
 * can tell. The lines are read twice, since they may not fit in memory.
 */
export function compactRecords(folder: string, manifest: Manifest): SlimRecord[] {
  const path = join(folder, FILES.records)
  const refiner = createRefiner()
  const sources = createSourceCheck(manifest)
  const latest = new Map<string, Entry>()
  for (const { text, start, end, torn } of readLines(path)) {
    const record = torn ? undefined : parseEntry<CaseRecord>(text)
    if (!record) continue
    latest.set(record.id, { start, end, record: slim(record) })
    if (record.status !== 'scored') continue
    refiner.see(record)
    sources.see(record)
  }

  const entries = manifest.cases.map((id) => {
    const entry = latest.get(id)
    if (!entry) throw new UserError(`${path} has no record of ${id}. Run the command again.`)
    return entry
  })
  const records = entries.map(({ record }) => sources.correct(refiner.refine(record)))
  writeAtomically(path, linesOf(path, entries, records))
  return records
}

/** The entries' lines, each with what its record has gained since. */
function* linesOf(path: string, entries: Entry[], records: SlimRecord[]): Generator<string> {
  const file = openSync(path, 'r')
  try {
    for (const [at, entry] of entries.entries()) {
      const line = readLineAt(file, entry)
      const record = records[at]
      yield record === entry.record
        ? line
        : `${JSON.stringify({ ...JSON.parse(line), ...record })}\n`
    }
  } finally {
    // Windows cannot replace a file that is open.
    closeSync(file)
  }
}

export interface SourceCheck {
  see(record: CaseRecord): void
  correct<Known extends SlimRecord>(record: Known): Known
}

/** An adapter that never says where its hits come from has an unknown recall, not one of 0. */
export function createSourceCheck({ metrics }: Manifest): SourceCheck {
  const seen = { hits: false, turnIds: false, sessionIds: false }
  return {
    see({ memories, leaks, citationsCut }) {
      // Ids that earned nothing were still given.
      seen.sessionIds ||= Boolean(leaks || citationsCut)
      for (const memory of memories ?? []) {
        seen.hits = true
        seen.turnIds ||= memory.turnIds !== undefined
        seen.sessionIds ||= memory.sessionId !== undefined
      }
    },
    correct(record) {
      if (!seen.hits) return record
      const isKnown = record.evidence?.turnIds?.length ? seen.turnIds : seen.sessionIds
      const unknown = [
        ...(isKnown ? [] : ['evidenceRecall', 'evidenceHit']),
        ...metrics.filter(({ needs }) => needs && !seen[needs]).map(({ name }) => name),
      ]
      if (unknown.length === 0) return record
      const known = Object.entries(record.scores).filter(([name]) => !unknown.includes(name))
      return { ...record, scores: Object.fromEntries(known) }
    },
  }
}
