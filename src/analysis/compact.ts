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

/**
 * Rewrites records.jsonl with one line per case, in data-set order, adding what only the whole run
 * can tell. The file is read twice, since it may not fit in memory.
 */
export function compactRecords(folder: string, manifest: Manifest): SlimRecord[] {
  const path = join(folder, FILES.records)
  const refiner = createRefiner()
  const sources = createSourceCheck(manifest)
  const places = new Map<string, Place>()
  for (const { text, start, end, torn } of readLines(path)) {
    const record = torn ? undefined : parseEntry<CaseRecord>(text)
    if (!record) continue
    places.set(record.id, { start, end })
    if (record.status !== 'scored') continue
    refiner.see(record)
    sources.see(record)
  }

  const records: SlimRecord[] = []
  function* lines(): Generator<string> {
    for (const line of readInOrder(path, manifest.cases, places)) {
      const written: CaseRecord = JSON.parse(line)
      const record = sources.correct(refiner.refine(written))
      records.push(slim(record))
      yield record === written ? line : `${JSON.stringify(record)}\n`
    }
  }
  writeAtomically(path, lines())
  return records
}

function* readInOrder(path: string, ids: string[], places: Map<string, Place>): Generator<string> {
  // A missing file opens as an empty one, and so gets the error below.
  const file = openSync(path, 'a+')
  try {
    for (const id of ids) {
      const place = places.get(id)
      if (!place) throw new UserError(`${path} has no record of ${id}. Run the command again.`)
      yield readLineAt(file, place)
    }
  } finally {
    // Windows cannot replace a file that is open.
    closeSync(file)
  }
}

export interface SourceCheck {
  see(record: CaseRecord): void
  correct(record: CaseRecord): CaseRecord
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
