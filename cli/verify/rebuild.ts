// Sends a recorded case through `runCase` again: its hits in place of the store, the journal in place of the models.
import { hasTodaysRules } from '../../src/analysis/consistency.ts'
import { rankEvidence } from '../../src/analysis/diagnosis/evidence.ts'
import { createHistoryIndex, indexThrough } from '../../src/analysis/diagnosis/trace.ts'
import { type Case, sessionsThrough } from '../../src/benchmark/cases.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import type { HistorySession } from '../../src/contract/benchmark.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { createGateway } from '../../src/model/gateway.ts'
import type { CallRecord } from '../../src/results/calls.ts'
import type { Journal } from '../../src/results/journal.ts'
import { answererNamed, type Found, type Retriever } from '../../src/run/answerers/answerer.ts'
import { type CaseServices, runCase } from '../../src/run/cases/case.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import type { Log } from '../../src/support/log.ts'
import { renderContext } from '../../src/text/render.ts'
import { type Hearing, journalModel, standing } from './journal.ts'

/** A case as the run folder has it. */
export interface Stored {
  record: CaseRecord
  memories: Memory[] | null
  calls: CallRecord[]
}

export interface Rebuilt extends Pick<Hearing, 'used' | 'unheard'> {
  record: CaseRecord
}

/** One case at a time. With `keepsAnswer`, the recorded answer is graded as it is. */
export type Rebuild = (item: Case, stored: Stored, keepsAnswer: boolean) => Promise<Rebuilt>

export function createRebuild(setup: Setup, manifest: Manifest, log: Log): Rebuild {
  const gateway = createGateway(setup.settings, log)
  const rank = createRanker(manifest)
  const endpoint = setup.answerer.model?.endpoint
  let hearing: Hearing
  const services: Omit<CaseServices, 'setup'> = {
    // A case that has a lease only writes to the journal, and nothing is to be written.
    journal: { records: { put() {} } } as unknown as Journal,
    models: {
      answer: endpoint && journalModel(endpoint, gateway, () => hearing),
      judge: setup.judgeEndpoint && journalModel(setup.judgeEndpoint, gateway, () => hearing),
      reviewJournal: async () => {},
      withoutFlawed: (_item, record) => record,
      forgetFlaw() {},
    },
    admit: async () => () => {},
    emptyGuard: (_item, finding) => finding,
    stop: { ...gateway.stop, request() {} },
  }
  const answered = { ...setup, answerer: answererNamed('recorded') }

  return async (item, { record, memories, calls }, keepsAnswer) => {
    const context = renderContext(memories ?? [])
    hearing = { calls: standing(calls), context, used: [], unheard: [] }
    const fields = {
      memories: record.memories,
      memoryCount: memories?.length,
      trace: record.trace,
      pieces: memories ? await rank(item, record, memories) : undefined,
      answer: keepsAnswer ? record.answer : null,
    }
    const store = recordedStore(record, { memories, fields })
    const run = { ...services, setup: keepsAnswer ? answered : setup }
    const rebuilt = await runCase(run, item, (use) => use(store))
    return { record: rebuilt, used: hearing.used, unheard: hearing.unheard }
  }
}

/** Gives what the backend gave. An agent gets the hits of its queries, in their order. */
function recordedStore({ queries = [] }: CaseRecord, found: Found): Retriever {
  const left = [...queries]
  return {
    async search(_question, query) {
      if (query === undefined) return found
      const memories = left.shift()?.hits.flatMap((at) => found.memories?.[at] ?? []) ?? []
      return { memories, fields: {} }
    },
    gather: (_question, memories) => ({
      memories,
      fields: { ...found.fields, memoryCount: memories.length },
    }),
    answer: async () => found,
    added: async () => found,
  }
}

type Ranker = (item: Case, record: CaseRecord, hits: Memory[]) => Promise<CaseRecord['pieces']>

/** Finds the evidence in the hits again, with one scenario's history in memory at a time. */
function createRanker(manifest: Manifest): Ranker {
  const { fingerprint, reused } = manifest
  const hasCopiedHits = fingerprint.answerer === 'imported' || (reused && reused.stage !== 'ingest')
  let last: Case | undefined
  let history: HistorySession[] = []
  let index = createHistoryIndex()

  return async (item, { pieces }, hits) => {
    const { scenario, stepIndex, question } = item
    if (!question.evidence || question.task === 'list') return undefined
    // A hit that was cut to a budget was ranked by its whole text, which is not kept.
    if (fingerprint.contextBudget) return pieces
    if (!pieces && (hasCopiedHits || !hasTodaysRules(manifest))) return undefined
    if (last?.scenario !== scenario || last.stepIndex > stepIndex) {
      history = await scenario.sessions()
      index = createHistoryIndex()
    }
    last = item
    const sessions = history.slice(0, sessionsThrough(scenario, stepIndex))
    const ranked = rankEvidence(question, hits, indexThrough(index, sessions)).pieces
    return ranked?.map((piece, at) => ({ ...piece, probeRank: pieces?.[at]?.probeRank }))
  }
}
