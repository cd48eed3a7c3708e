import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Stop } from '../calls/stop.ts'
import type { Memory } from '../contract/adapter.ts'
import type { CaseRecord, StoreRecord } from '../contract/record.ts'
import { writeAtomically } from '../support/disk.ts'
import { messageOf } from '../support/errors.ts'
import { sha256 } from '../support/hash.ts'
import { redactedJson } from '../support/redact.ts'
import type { CallRecord } from './calls.ts'
import { type Ledger, openLedger } from './ledger.ts'
import { type Conversation, FILES } from './run-folder.ts'

const RESERVE_FILE = 'reserve.tmp'
const RESERVE_BYTES = 1 << 20

/** A run folder while it is being written. Everything is on disk before it is used. */
export interface Journal {
  folder: string
  records: Ledger<CaseRecord>
  calls: Ledger<CallRecord>
  stores: Ledger<StoreRecord>
  conversations: Ledger<Conversation>
  /** Saves memories that many records share, and gives the file's relative path. */
  share(memories: Memory[]): string
  close(): void
}

export function callKey(caseId: string, requestKey: string): string {
  return `${caseId} ${requestKey}`
}

export function openJournal(folder: string, stop: Stop): Journal {
  const reserve = join(folder, RESERVE_FILE)

  /** On a full disk the run stops, and the reserve makes room for the replies still in flight. */
  function guarded(write: () => void): void {
    try {
      write()
    } catch (error) {
      stop.request(`The run folder cannot be written (${messageOf(error)}). Make room on its disk.`)
      rmSync(reserve, { force: true })
      try {
        write()
      } catch {
        stop.check()
      }
    }
  }

  function open<Entry>(name: string, keyOf: (entry: Entry) => string): Ledger<Entry> {
    const ledger = openLedger(join(folder, name), keyOf)
    return { ...ledger, put: (...entries) => guarded(() => ledger.put(...entries)) }
  }

  function share(memories: Memory[]): string {
    const json = redactedJson(memories)
    const name = `contexts/${sha256(json).slice(0, 24)}.json`
    guarded(() => {
      if (existsSync(join(folder, name))) return
      mkdirSync(join(folder, 'contexts'), { recursive: true })
      writeAtomically(join(folder, name), json)
    })
    return name
  }

  const ledgers = {
    records: open<CaseRecord>(FILES.records, (record) => record.id),
    calls: open<CallRecord>(FILES.calls, (call) => callKey(call.case, call.key)),
    stores: open<StoreRecord>(FILES.stores, (store) => store.id),
    conversations: open<Conversation>(FILES.conversations, ({ scenario }) => scenario),
  }
  guarded(() => writeFileSync(reserve, stop.reason ? '' : Buffer.alloc(RESERVE_BYTES)))
  return {
    folder,
    ...ledgers,
    share,
    close() {
      for (const ledger of Object.values(ledgers)) ledger.close()
      rmSync(reserve, { force: true })
    },
  }
}
