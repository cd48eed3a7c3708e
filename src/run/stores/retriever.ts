import { z } from 'zod'
import { echoOf } from '../../analysis/diagnosis/echo.ts'
import { rankEvidence } from '../../analysis/diagnosis/evidence.ts'
import { createTracer, type HistoryIndex, indexThrough } from '../../analysis/diagnosis/trace.ts'
import { keepInStep, regroup } from '../../calls/turns.ts'
import { smallerTopKs } from '../../config/sweep.ts'
import type { Memory, Query } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { withoutReasoning } from '../../model/reading.ts'
import { CallError, messageOf, UserError } from '../../support/errors.ts'
import { redactData } from '../../support/redact.ts'
import { adapterTimes } from '../../text/zones.ts'
import type { Found, Retriever } from '../answerers/answerer.ts'
import { withinBudget } from './context-budget.ts'
import type { Hits } from './hits.ts'
import { opaqueEvidence } from './opaque.ts'
import { type Fields, isMiss, withProbe } from './probe.ts'
import { quoteEvidence } from './quotes.ts'
import type { ReadyStore, Site } from './site.ts'

// Longer lists are a reference point's whole history, which its cases share.
const MAX_INLINE_MEMORIES = 100

const answerSchema = z.object({
  text: z.string().transform(withoutReasoning).pipe(z.string().regex(/\S/)),
  memories: z.unknown().optional(),
  usage: z
    .object({ inputTokens: z.number().nullish(), outputTokens: z.number().nullish() })
    .nullish(),
})

export interface StepView extends ReadyStore {
  /** The store's content before the step, where a question needs it. */
  storedBefore: Memory[] | null
  index: HistoryIndex
}

/** Searches the store as one step leaves it. */
export function createRetriever(site: Site, view: StepView): Retriever {
  const { backend, breakers, history, readHits, setup, journal } = site
  const { store, stored, storedBefore, index } = view
  const { name, traits: { reference, maxTopK = Infinity } = {} } = backend.adapter
  const sessions = history.slice(0, view.sessionCount)
  const trace = createTracer(sessions, stored, index)
  const { contextBudget, probeDepth = 0 } = setup.settings
  let shared: { returned: unknown; hits: Hits; file?: string } | undefined

  const topKOf = (question: Question): number => question.topK ?? setup.settings.topK

  function queryOf(question: Question, topK = topKOf(question)): Query {
    return {
      text: question.text,
      topK: Math.min(topK, maxTopK),
      ...adapterTimes(question.time),
      ...(reference === 'evidence' && {
        evidenceTurnIds: opaqueEvidence(history, question.evidence, site.idPrefix),
      }),
    }
  }

  function ranked(question: Question, memories: Memory[]): Partial<CaseRecord> {
    if (!question.evidence || question.task === 'list') return {}
    return rankEvidence(question, memories, indexThrough(index, sessions))
  }

  function budgeted(hits: Hits): Hits {
    if (!contextBudget) return hits
    const { locator } = indexThrough(index, sessions)
    return { ...hits, memories: withinBudget(hits.memories, contextBudget, locator) }
  }

  function found(question: Question, hits: Hits, fields: Partial<CaseRecord>): Found {
    const { memories } = hits
    const { pieces, evidenceHits } = ranked(question, memories)
    const analysis = {
      memoryCount: memories.length,
      trace: trace(question, memories),
      pieces,
      evidenceHits,
      quotes: quoteEvidence(question, sessions, indexThrough(index, sessions).history),
    }
    return { memories, fields: Object.assign(analysis, hits, fields) }
  }

  /** Without a list, hits as long as the history are taken to be all there is. */
  function isWholeStore(memories: Memory[]): boolean {
    if (memories.length === 0) return false
    if (stored) return memories.length >= stored.length
    let charactersLeft = lengthOf(memories)
    return sessions.every(({ turns }) => {
      charactersLeft -= lengthOf(turns)
      return charactersLeft >= 0
    })
  }

  function request(question: Question, topK: number) {
    return backend.ask('search', question.text, (call) =>
      store.search(queryOf(question, topK), call),
    )
  }

  function read(question: Question, returned: unknown, method: string, count = Infinity): Hits {
    const echo = echoOf(question.text)
    const hits = readHits(
      Array.isArray(returned) ? returned.slice(0, count) : returned,
      method,
      echo,
    )
    const { locator } = indexThrough(index, sessions)
    for (const hit of hits.memories) locator.ignoreEcho(hit, echo)
    return hits
  }

  async function searchAt(question: Question, topK: number): Promise<Found> {
    const { value, durationMs } = await request(question, topK)
    await regroup()
    const timings = { searchMs: durationMs }
    if (!reference) {
      const hits = budgeted(read(question, value, 'search', topK))
      await keepInStep()
      return found(question, hits, {
        timings,
        hitsCut: Math.max(0, value.length - topK) || undefined,
        wholeStore: isWholeStore(hits.memories) || undefined,
      })
    }
    if (value.length <= MAX_INLINE_MEMORIES)
      return found(question, budgeted(readHits(value, 'search')), { timings })
    if (shared?.returned !== value)
      shared = { returned: value, hits: budgeted(readHits(value, 'search')) }
    shared.file ??= journal.share(shared.hits.memories)
    return found(question, shared.hits, { timings, memories: null, memoriesFile: shared.file })
  }

  /** One deeper search, if any of these searches missed evidence. A failure there costs no score. */
  async function probe(
    question: Question,
    searches: Fields[],
  ): Promise<(fields: Fields) => Fields> {
    const depth = Math.min(probeDepth, maxTopK)
    if (reference || depth <= topKOf(question) || !searches.some(isMiss)) return (fields) => fields
    try {
      const { value } = await request(question, depth)
      const { memories } = read(question, value, 'search', depth)
      const { pieces = [] } = ranked(question, memories)
      return (fields) => withProbe(fields, pieces, depth)
    } catch (error) {
      site.log.once(`${messageOf(error)} The deeper search of some misses is unknown.`)
      return (fields) => fields
    }
  }

  async function search(question: Question, query?: string): Promise<Found> {
    if (query !== undefined) return searchAt({ ...question, text: query }, topKOf(question))
    const { memories, fields } = await searchAt(question, topKOf(question))
    const smaller: [number, Fields][] = []
    for (const topK of reference || question.topK ? [] : smallerTopKs(setup.settings)) {
      smaller.push([topK, (await searchAt(question, topK)).fields])
    }
    const probed = await probe(question, [fields, ...smaller.map(([, other]) => other)])
    if (smaller.length === 0) return { memories, fields: probed(fields) }
    const sweptSearches = Object.fromEntries(smaller.map(([topK, other]) => [topK, probed(other)]))
    return { memories, fields: { ...probed(fields), sweptSearches } }
  }

  function gather(question: Question, memories: Memory[]): Found {
    const isShared = reference && memories.length > MAX_INLINE_MEMORIES
    const fields = isShared ? { memories: null, memoriesFile: journal.share(memories) } : {}
    return found(question, { memories }, fields)
  }

  async function answer(question: Question): Promise<Found> {
    if (!store.answer)
      throw new UserError(`The adapter ${name} has no answer method. Unset MEMTRIAL_ANSWERER.`)
    const { value, durationMs } = await backend.ask('answer', question.text, (call) =>
      store.answer?.(queryOf(question), call),
    )
    const reply = answerSchema.safeParse(value).data
    if (!reply)
      throw new CallError(
        'permanent',
        `The adapter ${name} must return { text } from answer, with some text beside any reasoning.`,
      )
    const { inputTokens = null, outputTokens = null } = reply.usage ?? {}
    const fields = {
      answer: redactData(reply.text),
      timings: { answerMs: durationMs },
      usage: {
        answer: {
          calls: 1,
          cachedCalls: 0,
          inputTokens,
          outputTokens,
          costUsd: null,
          savedUsd: null,
        },
      },
    }
    if (!reply.memories) return { memories: null, fields }
    // The backend has used all of these already, so top-k does not apply.
    return found(question, read(question, reply.memories, 'answer'), fields)
  }

  async function added(question: Question): Promise<Found> {
    if (!store.list) {
      throw new UserError(
        `The category ${question.category} needs an adapter that can list, and ${name} cannot. Leave it out of MEMTRIAL_CATEGORIES.`,
      )
    }
    if (!stored || !storedBefore)
      throw new CallError('transient', `The adapter ${name} failed in list.`)
    const keyOf = ({ id, time, text }: Memory): string => JSON.stringify([id, time, text])
    const earlier = new Set(storedBefore.map(keyOf))
    const memories = stored.filter((memory) => !earlier.has(keyOf(memory)))
    return found(question, { memories }, {})
  }

  return {
    search: (question, query) => breakers.search(() => search(question, query)),
    gather,
    answer: (question) => breakers.search(() => answer(question)),
    added,
  }
}

function lengthOf(items: { text: string }[]): number {
  return items.reduce((sum, { text }) => sum + text.length, 0)
}
