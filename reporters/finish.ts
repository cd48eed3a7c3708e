import { join } from 'node:path'
import { compactRecords } from '../src/analysis/compact.ts'
import { readBaselineChange } from '../src/analysis/compare/baseline-change.ts'
import { figuresOf } from '../src/analysis/consistency.ts'
import { applyGate, type GateSettings } from '../src/analysis/gate/gate.ts'
import type { Manifest } from '../src/contract/manifest.ts'
import type { SlimRecord } from '../src/contract/record.ts'
import type { Counts, GateResult, Summary } from '../src/contract/summary.ts'
import {
  FILES,
  type Run,
  readConversations,
  readEntries,
  readManifest,
} from '../src/results/run-folder.ts'
import { writeAtomically, writeJson } from '../src/support/disk.ts'
import { formatHtml } from './html/index.ts'
import { formatPullRequest, formatReport } from './markdown.ts'

const RESUME = 'Run the same command again: it redoes only what is missing.'
const IMPORT_AGAIN = 'Import again with the missing answers, or with --partial to leave them out.'

export interface FinishOptions {
  maxErrors: number
  /** Left out where no gate applies. */
  gate?: GateSettings
  isShard?: boolean
  /** Why the run ended early, and what to do about it. */
  stopped?: string
}

/** Turns a folder with a manifest and records into an ended run: gate, summary and reports. */
export function finishRun(folder: string, options: FinishOptions): Run {
  const started = readManifest(folder)
  const records = compactRecords(folder, started)
  const served = { ...started, servedModels: servedModelsOf(started, records) }
  const figures = figuresOf(folder, served, records)
  const problems = problemsOf(figures.counts, options, adviceFor(started, records))
  const complete = problems.length === 0
  const manifest: Manifest = {
    ...served,
    // Repeats are finished together, when they have been joined.
    finishedAt: complete && !started.repeat ? new Date().toISOString() : null,
  }
  const summary: Summary = {
    ...figures,
    complete,
    problems,
    gate: gateOf(manifest, records, complete, options),
  }

  const [path, check] = [options.gate?.baseline, summary.gate.baseline]
  const change = path && check ? readBaselineChange(path, check, manifest, records) : undefined

  writeJson(join(folder, FILES.summary), summary)
  writeAtomically(join(folder, FILES.report), formatReport(summary, manifest, records, change))
  writeAtomically(
    join(folder, FILES.pullRequest),
    formatPullRequest(summary, manifest, records, change),
  )
  const conversations = readConversations(folder)
  writeAtomically(
    join(folder, FILES.html),
    formatHtml({
      summary,
      manifest,
      records: readEntries(join(folder, FILES.records)),
      conversations,
      change,
    }),
  )
  for (const [role, text] of Object.entries(manifest.templates ?? {}))
    if (text !== undefined) writeAtomically(join(folder, `${role}-template.txt`), text)
  // Last, so that a run whose reports could not be written is still one to resume.
  writeJson(join(folder, FILES.manifest), manifest)
  return { folder, manifest, records, summary }
}

function problemsOf(
  { planned, errors, pending }: Counts,
  { maxErrors, stopped }: FinishOptions,
  advice: string,
): string[] {
  const problems = [
    ...(pending > 0 ? [`${pending} of ${planned} cases did not finish.`] : []),
    ...(errors > maxErrors || errors === planned
      ? [`${errors} of ${planned} cases are errors; MEMTRIAL_MAX_ERRORS is ${maxErrors}.`]
      : []),
  ]
  return problems.length > 0 ? [...(stopped ? [stopped] : []), ...problems, advice] : []
}

function adviceFor({ fingerprint }: Manifest, records: SlimRecord[]): string {
  const lacksAnswers = records.some(({ error }) => error?.stage === 'answer')
  return fingerprint.answerer === 'imported' && lacksAnswers ? IMPORT_AGAIN : RESUME
}

function gateOf(
  manifest: Manifest,
  records: SlimRecord[],
  complete: boolean,
  { gate, isShard }: FinishOptions,
): GateResult {
  const unchecked = { thresholds: [], baseline: null }
  if (manifest.repeat)
    return {
      ...unchecked,
      status: 'skipped',
      reason: 'This is one repeat; the gate applies to their mean.',
    }
  if (isShard)
    return {
      ...unchecked,
      status: 'skipped',
      reason: 'This is a shard; the merge applies the gate.',
    }
  return gate ? applyGate(manifest, records, complete, gate) : { ...unchecked, status: 'none' }
}

function servedModelsOf(
  { servedModels }: Manifest,
  records: SlimRecord[],
): Manifest['servedModels'] {
  const namesOf = (role: 'answer' | 'judge'): string[] => [
    ...new Set([
      ...servedModels[role],
      ...records.flatMap(({ usage }) => usage[role]?.servedModel ?? []),
    ]),
  ]
  return { answer: namesOf('answer'), judge: namesOf('judge') }
}
