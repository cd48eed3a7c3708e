import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Stop } from '../calls/stop.ts'
import type { SlimRecord } from '../contract/record.ts'
import type { SpendEntry } from '../contract/spend.ts'
import { messageOf } from '../support/errors.ts'
import { redactedJson } from '../support/redact.ts'
import { readLines } from './lines.ts'
import { FILES, readEntries } from './run-folder.ts'

/** Keeps what a run spends outside its cases. An adapter may spend before the run has a folder. */
export interface SpendLog {
  add(entry: SpendEntry): void
  keepIn(folder: string): void
}

export function createSpendLog(stop: Stop): SpendLog {
  let path: string | undefined
  let unwritten = ''
  let hasSpent = false

  function write(): void {
    // Most runs spend nothing here, and get no file.
    if (!path || !hasSpent) return
    try {
      appendFileSync(path, unwritten)
      unwritten = ''
    } catch (error) {
      stop.request(`The run folder cannot be written (${messageOf(error)}). Make room on its disk.`)
    }
  }

  return {
    add(entry) {
      unwritten += `${redactedJson(entry)}\n`
      hasSpent ||= entry.kind !== 'history'
      write()
    },
    keepIn(folder) {
      path = join(folder, FILES.spend)
      for (const { torn } of readLines(path)) if (torn) unwritten = `\n${unwritten}`
      write()
    },
  }
}

export function readSpend(folder: string): SpendEntry[] {
  return Array.from(readEntries<SpendEntry>(join(folder, FILES.spend)))
}

/** The cases whose answer or verdict a refresh of only some of the cases has replaced. */
export function countReplaced(records: readonly SlimRecord[]): number {
  return records.filter(({ flags }) => flags?.some((flag) => flag.endsWith('-replaced'))).length
}
