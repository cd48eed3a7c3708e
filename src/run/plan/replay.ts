import { reaches } from '../../analysis/stats/metric.ts'
import type { Settings } from '../../config/schema.ts'
import type { Benchmark, Dataset } from '../../contract/benchmark.ts'
import type { Manifest } from '../../contract/manifest.ts'
import type { CaseRecord } from '../../contract/record.ts'
import { readManifest } from '../../results/run-folder.ts'
import { UserError } from '../../support/errors.ts'

/** An earlier run whose hits, and perhaps answers, a new run starts from. */
export interface Replay {
  folder: string
  manifest: Manifest
  from: 'answer' | 'judge'
  /** In a sweep: the top-k whose searches the other run made on this one's behalf. */
  sweptTopK?: number
}

export function readReplay(folder: string, benchmark: Benchmark, settings: Settings): Replay {
  const manifest = readManifest(folder)
  if (manifest.benchmark.name !== benchmark.name) {
    throw new UserError(
      `${folder} is a run of ${manifest.benchmark.name}. Replay it with: vitest run benches/${manifest.benchmark.name}`,
    )
  }
  if (manifest.repeats) {
    throw new UserError(
      `${folder} joins several repeats. Replay one of them: ${manifest.repeats.join(', ')}.`,
    )
  }
  const { answerer, agentSteps } = manifest.fingerprint
  const keepsAnswers = agentSteps || ['adapter', 'imported'].includes(answerer)
  const from = settings.from ?? (keepsAnswers ? 'judge' : 'answer')
  if (agentSteps && from === 'answer') {
    throw new UserError(
      `The hits of ${folder} came from an agent's own queries, so they cannot be answered again. Set MEMTRIAL_FROM=judge, or run it without MEMTRIAL_REPLAY.`,
    )
  }
  if (!reaches(manifest.until, from === 'judge' ? 'answer' : 'search')) {
    const advice =
      manifest.until === 'ingest'
        ? `MEMTRIAL_STORES=${folder} in place of MEMTRIAL_REPLAY`
        : 'MEMTRIAL_FROM=answer'
    throw new UserError(
      `${folder} stopped after ${manifest.until}, so it cannot be redone from ${from}. Set ${advice}.`,
    )
  }
  if (settings.contextBudget && settings.contextBudget !== manifest.fingerprint.contextBudget) {
    throw new UserError(
      `A replay keeps the hits of ${folder} as they are. Unset MEMTRIAL_CONTEXT_BUDGET, or search again without MEMTRIAL_REPLAY.`,
    )
  }
  return { folder, manifest, from }
}

/** A replay keeps the data and the hits, so the settings that chose those are the source's. */
export function replaySettings(settings: Settings, { manifest }: Replay): Settings {
  const { split, dataset } = splitOfRun(manifest)
  return {
    ...settings,
    topK: manifest.fingerprint.topK,
    contextBudget: manifest.fingerprint.contextBudget,
    split,
    dataset: settings.dataset ?? dataset,
  }
}

/** The settings that chose a run's data. */
export function splitOfRun({ split, settings }: Manifest): Pick<Settings, 'split' | 'dataset'> {
  // A part of the user's own data is recorded as, for example, `custom:100K`.
  const [kind, part] = split.split(':')
  return kind === 'custom' ? { split: part, dataset: settings.dataset as string } : { split }
}

export function checkSameData(
  { folder, manifest }: Pick<Replay, 'folder' | 'manifest'>,
  dataset: Dataset,
): void {
  if (manifest.fingerprint.data === dataset.hash) return
  throw new UserError(
    `${folder} was run on other data (split ${manifest.split}). Set MEMTRIAL_SPLIT or MEMTRIAL_DATASET as for that run, ` +
      `and the same profile (${manifest.profile?.name ?? 'none'}).`,
  )
}

/** What a replay keeps of a record. A case that failed before that stage stays an error. */
export function carriedOver(source: CaseRecord, from: Replay['from']): Partial<CaseRecord> {
  const { memories, memoriesFile, memoryCount, trace, answer, flags, timings, error } = source
  const isSearched = memories !== null || memoriesFile !== undefined
  const { leaks, hitsCut, citationsCut, wholeStore } = source
  const counts = { memoryCount, leaks, hitsCut, citationsCut, wholeStore }
  const { searchMs, answerMs } = timings
  const searched = {
    ...counts,
    memories,
    memoriesFile,
    trace,
    quotes: source.quotes,
    pieces: source.pieces,
    evidenceHits: source.evidenceHits,
    probeDepth: source.probeDepth,
    timings: { searchMs },
  }
  if (from === 'judge' && answer !== null)
    return { ...searched, answer, queries: source.queries, flags, timings: { searchMs, answerMs } }
  if (isSearched && (from === 'answer' || !error || error.stage === 'judge')) return searched
  const message = `The replayed run has nothing to start from: ${error?.message ?? 'it has no hits for this case.'}`
  return { error: { stage: from === 'judge' ? 'answer' : 'search', message } }
}

/** A backend's own answer may have used more memories than an answer model is given. */
export function withinTopK(source: CaseRecord, { from, manifest }: Replay): CaseRecord {
  const { answerer, topK } = manifest.fingerprint
  if (from !== 'answer' || answerer !== 'adapter') return source
  if (!source.memories || source.memories.length <= topK) return source
  return {
    ...source,
    memories: source.memories.slice(0, topK),
    memoryCount: topK,
    trace: undefined,
    pieces: undefined,
    evidenceHits: undefined,
  }
}
