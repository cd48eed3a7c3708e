import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import type { Memory } from '../contract/adapter.ts'
import type { HistorySession } from '../contract/benchmark.ts'
import { type Manifest, manifestSchema } from '../contract/manifest.ts'
import {
  type CaseRecord,
  FORMAT_VERSION,
  recordSchema,
  type SlimRecord,
  type StoreRecord,
} from '../contract/record.ts'
import type { Summary } from '../contract/summary.ts'
import { pathInside } from '../data/paths.ts'
import { messageOf, UserError } from '../support/errors.ts'
import { readText } from '../support/text-file.ts'
import { parseEntry } from './ledger.ts'
import { readLines } from './lines.ts'

export const FILES = {
  manifest: 'manifest.json',
  records: 'records.jsonl',
  calls: 'calls.jsonl',
  stores: 'stores.jsonl',
  spend: 'spend.jsonl',
  conversations: 'conversations.jsonl',
  summary: 'summary.json',
  report: 'report.md',
  pullRequest: 'summary.md',
  html: 'report.html',
} as const

export interface Run {
  folder: string
  manifest: Manifest
  records: SlimRecord[]
  summary: Summary
}

export interface Conversation {
  scenario: string
  sessions: HistorySession[]
}

/** A run that has ended, without its bulky texts. */
export function readRun(folder: string): Run {
  const run = readUncheckedRun(folder)
  const { records, manifest } = run
  if (records.length === manifest.cases.length) return run
  throw new UserError(
    `${join(folder, FILES.records)} has ${records.length} records for ${manifest.cases.length} cases. ${RESTORE}`,
  )
}

/** As `readRun`, also if records are missing. */
export function readUncheckedRun(folder: string): Run {
  const manifest = readManifest(folder)
  if (!existsSync(join(folder, FILES.summary))) {
    throw new UserError(`The run in ${folder} has not ended. Run its command again to finish it.`)
  }
  const records = Array.from(readRecords(folder), slim)
  return {
    folder: resolve(folder),
    manifest,
    records,
    summary: readSummary(folder),
  }
}

// Later releases add fields, so only what every reader needs is checked.
const summaryOutline = z.looseObject({
  headline: z.string(),
  counts: z.looseObject({}),
  metrics: z.looseObject({}),
  categories: z.looseObject({}),
  gate: z.looseObject({ status: z.string(), thresholds: z.array(z.unknown()) }),
})

export function readSummary(folder: string): Summary {
  const path = join(folder, FILES.summary)
  const json = readJson(path)
  check(summaryOutline, json, path)
  return json as Summary
}

const RESTORE = 'Restore the folder from a copy, or run the benchmark again.'

export function readManifest(folder: string): Manifest {
  const path = join(folder, FILES.manifest)
  if (!existsSync(path)) {
    throw new UserError(
      `${folder} is not a run folder: it has no ${FILES.manifest}. Name one like results/<benchmark>/<run>.`,
    )
  }
  const json = readJson(path)
  if (Object(json).formatVersion > FORMAT_VERSION) {
    throw new UserError(`${path} was written by a later memtrial. Upgrade memtrial to read it.`)
  }
  // One manifest does not repay the code that zod would generate for it.
  return check(manifestSchema, json, path, { jitless: true })
}

/** The whole records of a run that has ended, one at a time. */
export function* readRecords(folder: string): Generator<CaseRecord> {
  const path = join(folder, FILES.records)
  let number = 0
  for (const { text } of readLines(path)) {
    const place = `${path}, line ${++number}`
    // Trimming also removes a byte order mark.
    if (text.trim()) yield check(recordSchema, parseJson(text.trim(), place), place)
  }
}

/** A record's hits, also where many records share them. `null` if there was no search. */
export function readMemories(folder: string, record: CaseRecord): Memory[] | null {
  return record.memoriesFile
    ? (readJson(pathInside(folder, record.memoriesFile)) as Memory[])
    : record.memories
}

export function readStores(folder: string): StoreRecord[] {
  const entries = Array.from(readEntries<StoreRecord>(join(folder, FILES.stores)))
  return [...new Map(entries.map((store) => [store.id, store])).values()]
}

/** The histories, where the licence or the user allowed keeping them. */
export function readConversations(folder: string): Generator<Conversation> {
  return readEntries(join(folder, FILES.conversations))
}

export function* readEntries<Entry>(path: string): Generator<Entry> {
  for (const { text } of readLines(path)) {
    const entry = parseEntry<Entry>(text)
    if (entry) yield entry
  }
}

export function slim({
  memories: _memories,
  sweptSearches: _searches,
  judgeReplies: _replies,
  details: _details,
  quotes: _quotes,
  ...rest
}: CaseRecord): SlimRecord {
  return rest
}

function readJson(path: string): unknown {
  return parseJson(readText(path), path)
}

function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new UserError(`${place} is not valid JSON (${messageOf(error)}). ${RESTORE}`)
  }
}

function check<Value>(
  schema: z.ZodType<Value>,
  json: unknown,
  place: string,
  parsing?: { jitless: boolean },
): Value {
  const result = schema.safeParse(json, parsing)
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new UserError(
    `${place} is damaged at "${issue?.path.join('.')}": ${issue?.message}. ${RESTORE}`,
  )
}
