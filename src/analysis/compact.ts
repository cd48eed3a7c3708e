import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import type { CaseRecord, Manifest, SlimRecord } from '../contract/record.ts'
import { parseEntry } from '../results/ledger.ts'
import { type Place, readLineAt, readLines } from '../results/lines.ts'
import { FILES, readEntries, readManifest, slim } from '../results/run-folder.ts'
import { writeAtomically } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'
import { createRefiner } from './diagnosis/refine.ts'

// A smaller file is held in memory, which saves reading it twice more.
const MAX_HELD_BYTES = 20_000_000

interface Written {
  record: CaseRecord
  line: string
}

export interface Compacted {
  records: SlimRecord[]
  /** With their bulky texts, to be gone through once. */
  whole: Iterable<CaseRecord>
}

export interface Compactor {
  manifest: Manifest
  /** Takes in the lines written so far, while the run goes on. `compact` then has less to read. */
  readAhead(): void
  /**
   * Rewrites records.jsonl with one line per case, in data-set order, adding what only the whole
   * run can tell.
   */
  compact(): Compacted
}

export function createCompactor(folder: string): Compactor {
  const manifest = readManifest(folder)
  const path = join(folder, FILES.records)
  const refiner = createRefiner()
  const sources = createSourceCheck(manifest)
  const places = new Map<string, Place>()
  let held: Map<string, Written> | undefined = new Map()
  let readBytes = 0

  function read(isGrowing: boolean): void {
    for (const { text, start, end, torn } of readLines(path, readBytes)) {
      const record = torn ? undefined : parseEntry<CaseRecord>(text)
      // The writer may yet finish this line, or take it back.
      if (!record && isGrowing) return
      readBytes = end
      if (!record) continue
      if (end > MAX_HELD_BYTES) held = undefined
      places.set(record.id, { start, end })
      held?.set(record.id, { record, line: text })
      if (record.status !== 'scored') continue
      refiner.see(record)
      sources.see(record)
    }
  }

  function* inOrder(): Generator<Written> {
    // A missing file opens as an empty one, and so gets the error below.
    const file = openSync(path, 'a+')
    try {
      for (const id of manifest.cases) {
        const place = places.get(id)
        if (!place) throw new UserError(`${path} has no record of ${id}. Run the command again.`)
        yield held?.get(id) ?? writtenAt(file, place)
      }
    } finally {
      // Windows cannot replace a file that is open.
      closeSync(file)
    }
  }

  function compact(): Compacted {
    read(false)
    const records: SlimRecord[] = []
    const whole: CaseRecord[] = []
    function* lines(): Generator<string> {
      for (const written of inOrder()) {
        const record = sources.correct(refiner.refine(written.record))
        records.push(slim(record))
        if (held) whole.push(record)
        yield `${record === written.record ? written.line : JSON.stringify(record)}\n`
      }
    }
    writeAtomically(path, lines())
    return { records, whole: held ? whole : readEntries(path) }
  }

  return { manifest, readAhead: () => read(true), compact }
}

function writtenAt(file: number, place: Place): Written {
  const line = readLineAt(file, place).trimEnd()
  return { record: JSON.parse(line), line }
}

interface SourceCheck {
  see(record: CaseRecord): void
  correct(record: CaseRecord): CaseRecord
}

/** An adapter that never says where its hits come from has an unknown recall, not one of 0. */
function createSourceCheck({ metrics }: Manifest): SourceCheck {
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
