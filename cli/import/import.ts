import { join } from 'node:path'
import { finishRun } from '../../reporters/finish.ts'
import { type Case, casesOf, selectCases } from '../../src/benchmark/cases.ts'
import { goldsOf } from '../../src/benchmark/golds.ts'
import type { ImportSummary, Manifest } from '../../src/contract/manifest.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { claimRun } from '../../src/results/claim.ts'
import { importNotes } from '../../src/results/imported.ts'
import { asLines } from '../../src/results/lines.ts'
import { unlock } from '../../src/results/lock.ts'
import { FILES, type Run } from '../../src/results/run-folder.ts'
import { IMPORTED } from '../../src/run/answerers/choose.ts'
import { answerScores, pendingRecord, retrievalScores } from '../../src/run/cases/record.ts'
import { buildManifest } from '../../src/run/plan/manifest.ts'
import type { Setup } from '../../src/run/plan/setup.ts'
import { writeAtomically } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Log } from '../../src/support/log.ts'
import { shorten } from '../../src/support/terminal-text.ts'
import { renderContext } from '../../src/text/render.ts'
import { type Answers, readAnswers } from './answers.ts'
import { withSupportedCitations } from './citations.ts'
import type { FieldNames } from './result-file.ts'

const MAX_EXAMPLES = 3

export interface ImportOptions extends FieldNames {
  /** What reports call the system that answered. */
  label: string
  /** Plan only the questions that have an answer, where the others would be errors. */
  partial?: boolean
}

/** How the files cover the selected questions. */
interface Coverage extends Pick<Answers, 'files' | 'unknown'> {
  imported: number
  /** Selected cases that have no answer. */
  missing: string[]
  /** Answers to questions that the settings do not select. */
  unselected: number
}

export interface Imported extends Coverage {
  run: Run
}

/** Writes a run that has stopped after answering, for a replay to judge. */
export async function importAnswers(
  setup: Setup,
  paths: string[],
  options: ImportOptions,
  log: Log,
): Promise<Imported> {
  const all = casesOf(setup.dataset).filter(takesAnswer)
  const given = await readAnswers(paths, setup.benchmark, all, options)
  const { files, answers, unknown } = given

  const answered = all.filter(({ id }) => answers.has(id))
  const categories = [...new Set(answered.map(({ question }) => question.category))]
  const selected = selectCases(setup.benchmark, setup.dataset, setup.settings, categories).filter(
    takesAnswer,
  )
  const kept = selected.filter(({ id }) => answers.has(id))
  if (kept.length === 0) throw nothingMatches(setup, given, selected)

  const coverage: Coverage = {
    files,
    imported: kept.length,
    missing: selected.filter(({ id }) => !answers.has(id)).map(({ id }) => id),
    unknown,
    unselected: answered.length - kept.length,
  }
  const cases = options.partial ? kept : selected
  const checked = { ...given, answers: await withSupportedCitations(answers, kept) }
  const records = cases.map((item) => recordOf(setup, item, checked))
  const summary = summaryOf(coverage, given, kept, options)
  const { settings } = setup
  const wanted = manifestOf(setup, options.label, cases, summary)
  const { folder } = claimRun(wanted, { ...settings, resume: 'off' }, process.pid, log)
  try {
    writeAtomically(join(folder, FILES.records), asLines(records))
    return { ...coverage, run: finishRun(folder, { maxErrors: settings.maxErrors }) }
  } finally {
    unlock(folder)
  }
}

function summaryOf(
  { files, imported, missing, unknown, unselected }: Coverage,
  { answers, unfinished }: Answers,
  kept: readonly Case[],
  { partial = false }: ImportOptions,
): ImportSummary {
  const some = (all: string[]): ImportSummary['missing'] => ({
    count: all.length,
    examples: all.slice(0, MAX_EXAMPLES).map((text) => shorten(text, 80)),
  })
  const answerTo = ({ id }: Case): string => answers.get(id)?.answer ?? ''
  return {
    files,
    answers: imported,
    partial,
    missing: some(missing),
    unknown: some(unknown),
    unselected,
    unfinished: missing.filter((id) => unfinished.has(id)).length,
    empty: kept.filter((item) => answerTo(item) === '').length,
    equalToGold: kept.filter((item) => goldsOf(item.question).includes(answerTo(item))).length,
  }
}

function takesAnswer({ question }: Case): boolean {
  return (question.task ?? 'answer') === 'answer'
}

function nothingMatches(
  { benchmark, split, notes }: Setup,
  { unknown, unfinished }: Answers,
  [first]: Case[],
): UserError {
  return new UserError(
    [
      `None of the answers is for a selected question of ${benchmark.title} (split ${split}).`,
      ...(unknown.length > 0 && first
        ? [`The file has rows like "${unknown[0]}", and the data set ids like "${first.id}".`]
        : []),
      ...(unfinished.size > 0
        ? [`Replies that end inside their reasoning: ${unfinished.size}.`]
        : []),
      'Check the ids, MEMTRIAL_SPLIT and MEMTRIAL_DATASET.',
      ...notes,
    ].join(' '),
  )
}

function recordOf(setup: Setup, item: Case, { answers, unfinished }: Answers): CaseRecord {
  const record = pendingRecord(item)
  const given = answers.get(item.id)
  if (!given) {
    const message = unfinished.has(item.id)
      ? 'The imported reply ends inside its reasoning, before any answer.'
      : 'The imported files have no answer to it.'
    return { ...record, error: { stage: 'answer', message } }
  }
  const { question } = item
  const memories = given.memories?.slice(0, question.topK ?? setup.settings.topK) ?? null
  return {
    ...record,
    status: 'scored',
    error: undefined,
    answer: given.answer,
    memories,
    memoryCount: memories?.length,
    scores: {
      ...(memories && retrievalScores(setup, question, memories, renderContext(memories))),
      ...answerScores(setup, question, given.answer),
    },
  }
}

function manifestOf(
  setup: Setup,
  label: string,
  cases: readonly Case[],
  summary: ImportSummary,
): Manifest {
  const adapter = {
    source: 'imported',
    name: label,
    label,
    version: null,
    options: {},
    traits: {},
    wait: { timeoutMs: 0, pollMs: 0 },
  }
  const imported: Setup = {
    ...setup,
    answerer: IMPORTED,
    replay: undefined,
    settings: { ...setup.settings, until: 'answer' },
    fallbacks: setup.fallbacks.filter((fallback) => fallback !== 'adapter'),
    notes: [...setup.notes, ...importNotes(summary)],
  }
  return {
    ...buildManifest(imported, adapter, cases, { codeHash: '', git: null }),
    imported: summary,
  }
}
