import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Case } from '../../benchmark/cases.ts'
import type { Journal } from '../../results/journal.ts'
import { readConversations, readRecords } from '../../results/run-folder.ts'
import { carriedOver, type Replay, withinTopK } from '../plan/replay.ts'
import { pendingRecord } from './record.ts'

const BATCH = 1000

/** Gives each case a record before anything runs, so that a killed run can still be reported. */
export function seedRecords(journal: Journal, cases: readonly Case[]): void {
  for (let start = 0; start < cases.length; start += BATCH) {
    journal.records.put(...cases.slice(start, start + BATCH).map(pendingRecord))
  }
}

/** Copies what a replay keeps, so that the new folder stands alone. */
export function seedFromReplay(
  journal: Journal,
  folder: string,
  cases: readonly Case[],
  replay: Replay,
): void {
  const contexts = join(replay.folder, 'contexts')
  if (existsSync(contexts)) cpSync(contexts, join(folder, 'contexts'), { recursive: true })
  for (const conversation of readConversations(replay.folder)) {
    if (!journal.conversations.has(conversation.scenario)) journal.conversations.put(conversation)
  }
  const byId = new Map(cases.map((item) => [item.id, item]))
  for (const source of readRecords(replay.folder)) {
    const item = byId.get(source.id)
    if (item)
      journal.records.put({
        ...pendingRecord(item),
        ...carriedOver(withinTopK(source, replay), replay.from),
      })
  }
}
