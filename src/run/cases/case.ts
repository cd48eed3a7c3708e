import { inspect } from 'node:util'
import { causeOf } from '../../analysis/diagnosis/cause.ts'
import { reaches } from '../../analysis/stats/metric.ts'
import type { Case } from '../../benchmark/cases.ts'
import type { Release } from '../../calls/limiter.ts'
import type { Stop } from '../../calls/stop.ts'
import { keepInStep } from '../../calls/turns.ts'
import type { Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord, Scores, Stage } from '../../contract/record.ts'
import type { Journal } from '../../results/journal.ts'
import { readMemories } from '../../results/run-folder.ts'
import { isCallError, isUserError, messageOf } from '../../support/errors.ts'
import { redact } from '../../support/redact.ts'
import { renderContext } from '../../text/render.ts'
import type { Answerer, Ask, Evidence, Found, Retriever } from '../answerers/answerer.ts'
import type { Setup } from '../plan/setup.ts'
import type { Lease } from '../stores/lease.ts'
import { createAsk } from './ask.ts'
import { grade } from './grade.ts'
import type { EmptyGuard } from './guards.ts'
import type { Models } from './models.ts'
import {
  answerScores,
  isSearched,
  PENDING,
  pendingRecord,
  retrievalScores,
  withoutVerdict,
} from './record.ts'

/** What all the cases of a run share. */
export interface CaseServices {
  setup: Setup
  journal: Journal
  models: Models
  /** Waits for a place among the cases between search and record. */
  admit(item: Case): Promise<Release>
  emptyGuard: EmptyGuard
  stop: Stop
}

/** One question's trip. Without a lease, it goes on from its record in the journal. */
export async function runCase(run: CaseServices, item: Case, lease?: Lease): Promise<CaseRecord> {
  const { setup, journal, stop } = run
  const { answerer, settings } = setup
  const { question } = item
  let record = pendingRecord(item)
  let stage: Stage = 'ingest'
  let hits: Memory[] | null
  let leave: Release | undefined
  let interim: NodeJS.Immediate | undefined
  try {
    if (lease && settings.until === 'ingest') {
      await lease(async () => {})
      return save(run, item, { ...record, status: 'scored', error: undefined })
    }
    if (lease) {
      const finding = lease(async (store) => {
        stage = 'search'
        leave = await run.admit(item)
        const ask: Ask = (role, request) =>
          createAsk(run, record)(role, request).catch((error) => {
            stage = role
            throw error
          })
        return consult(answerer, question, store, ask)
      })
      const { memories, fields } = await run.emptyGuard(item, finding)
      hits = memories
      Object.assign(record, fields, { timings: { ...record.timings, ...fields.timings } })
      // The hits are saved apart only if the case has to wait for a model.
      interim = setImmediate((searched) => save(run, item, searched), record)
    } else {
      leave = await run.admit(item)
      record = journal.records.get(item.id) as CaseRecord
      if (record.status === 'scored' || !isSearched(record)) return record
      stage = 'search'
      hits = readMemories(journal.folder, record)
    }

    record = withoutVerdict(record)
    stop.check()
    const evidence = evidenceOf(hits ?? [])
    const ask = createAsk(run, record, evidence.context)
    const scores = hits
      ? finite(retrievalScores(setup, question, hits, evidence.context, record.pieces))
      : {}

    if (reaches(settings.until, 'answer') && (question.task ?? 'answer') === 'answer') {
      stage = 'answer'
      await keepInStep()
      record.answer ??= (await answerer.fromHits?.(question, evidence, ask)) ?? null
      if (record.answer === null) throw new Error('The case has no answer to go on from.')
      Object.assign(scores, finite(answerScores(setup, question, record.answer)))
    }
    if (reaches(settings.until, 'judge')) {
      stage = 'judge'
      await keepInStep()
      const { memories } = evidence
      const attempt = { question, answer: record.answer ?? '', memories, memoriesUnknown: !hits }
      const verdict = await grade(setup, attempt, ask)
      Object.assign(scores, finite(verdict.scores))
      Object.assign(record, verdict)
    }
    await keepInStep()
    Object.assign(record, { status: 'scored', error: undefined, scores })
    record.cause = causeOf(record)
    return save(run, item, record)
  } catch (error) {
    return save(run, item, { ...record, status: 'error', error: failureOf(error, stage, stop) })
  } finally {
    clearImmediate(interim)
    leave?.()
  }
}

function consult(
  { withStore }: Answerer,
  question: Question,
  store: Retriever,
  ask: Ask,
): Promise<Found> {
  if (question.task === 'list') return store.added(question)
  if (question.task === 'search' || !withStore) return store.search(question)
  return withStore.answer(question, store, ask)
}

// A reference point gives every case the same long list.
const contexts = new WeakMap<Memory[], string>()

function evidenceOf(memories: Memory[]): Evidence {
  const context = contexts.get(memories) ?? renderContext(memories)
  contexts.set(memories, context)
  return { memories, context }
}

/** JSON has no NaN or Infinity: stored, such a score would become `null`, and count as 0. */
function finite(scores: Scores): Scores {
  for (const name in scores) {
    const score = scores[name]
    if (score === undefined || Number.isFinite(score)) continue
    throw new Error(
      `The benchmark's score "${name}" is ${inspect(score)}, which is not a finite number. Leave out a score that does not apply.`,
    )
  }
  return scores
}

/** A case that a stop merely kept from going on stays pending. */
function failureOf(error: unknown, stage: Stage, stop: Stop): CaseRecord['error'] {
  if (stop.wasCauseOf(error)) return PENDING
  const message = redact(messageOf(error))
  if (isUserError(error) || (isCallError(error) && error.kind === 'fatal')) stop.request(message)
  // Not enumerable, and so not stored: it lets Vitest show where the error was thrown.
  return Object.defineProperty({ stage, message }, 'cause', { value: error })
}

function save({ journal, models }: CaseServices, item: Case, record: CaseRecord): CaseRecord {
  try {
    const sound = models.withoutFlawed(item, record)
    journal.records.put(sound)
    return sound
  } catch {
    // The journal has stopped the run, and says why.
    return { ...record, status: 'error', error: PENDING }
  }
}
