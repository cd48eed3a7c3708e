// Whether a run's summary follows from its records.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Manifest } from '../contract/manifest.ts'
import { SCORING_VERSION, type SlimRecord } from '../contract/record.ts'
import { FILES, type Run, readRun, readStores } from '../results/run-folder.ts'
import { readSpend } from '../results/usage.ts'
import { UserError } from '../support/errors.ts'
import { shorten } from '../support/terminal-text.ts'
import { TOLERANCE } from './stats/metric.ts'
import { type Figures, summarize } from './summarize.ts'

/** What every release works out alike. */
const LASTING =
  /^(?:run|benchmark|split|adapter|answerer|judge|judgeModel|topK|votes)\b|(?:^|\.)(?:counts\.\w+|metrics\.[^.]+(?:\.(?:value|n))?)$|^(?:categories|tags)\.[^.]+$/
const PROSE = /^(?:notes|errors|profile\.departures)\b/
const FROM_STORES = /^(?:ingested|latency\.ingest|backend|tokens|cost)\b/
const MAX_SHOWN_LENGTH = 80

/** A value that is not what it should be. */
export interface Mismatch {
  path: string
  stored: unknown
  rebuilt: unknown
}

/** The places at which two JSON values differ. */
export function mismatchesOf(stored: unknown, rebuilt: unknown, path = ''): Mismatch[] {
  if (isContainer(stored) && isContainer(rebuilt)) {
    const keys = new Set([...Object.keys(rebuilt), ...Object.keys(stored)])
    return [...keys].flatMap((key) =>
      mismatchesOf(stored[key], rebuilt[key], path ? `${path}.${key}` : key),
    )
  }
  const isClose =
    typeof stored === 'number' &&
    typeof rebuilt === 'number' &&
    Math.abs(stored - rebuilt) <= TOLERANCE * Math.max(1, Math.abs(rebuilt))
  return isClose || JSON.stringify(stored ?? null) === JSON.stringify(rebuilt ?? null)
    ? []
    : [{ path, stored, rebuilt }]
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

/** `source` is what gave the rebuilt value, with its verb. */
export function describeMismatch({ path, stored, rebuilt }: Mismatch, source: string): string {
  const show = (value: unknown): string =>
    shorten(JSON.stringify(value) ?? 'nothing', MAX_SHOWN_LENGTH)
  return `${path} is ${stored === undefined ? 'missing' : show(stored)}, but ${source} ${show(rebuilt)}`
}

export function hasTodaysRules({ scoringVersion }: Manifest): boolean {
  return scoringVersion === SCORING_VERSION
}

export function figuresOf(folder: string, manifest: Manifest, records: SlimRecord[]): Figures {
  return summarize(manifest, records, readStores(folder), readSpend(folder))
}

/** Each figure of the summary that its records do not give. */
export function checkSummary({ folder, manifest, records, summary }: Run): Mismatch[] {
  const { complete, problems: _problems, gate: _gate, ...stored } = summary
  const figures = figuresOf(folder, manifest, records)
  // A copy of a folder that serves as a baseline needs no stores.
  const hasStores = existsSync(join(folder, FILES.stores))
  const isChecked = ({ path }: Mismatch): boolean =>
    hasTodaysRules(manifest)
      ? !PROSE.test(path) && (hasStores || !FROM_STORES.test(path))
      : LASTING.test(path)
  const isHeadline = ({ path }: Mismatch): number =>
    Number(path === `metrics.${figures.headline}.value`)
  const unfinished = complete && figures.counts.pending > 0
  return [
    ...mismatchesOf(stored, figures).filter(isChecked),
    ...(unfinished ? [{ path: 'complete', stored: true, rebuilt: false }] : []),
  ].sort((a, b) => isHeadline(b) - isHeadline(a))
}

/** As `readRun`, for a run whose figures are about to be relied on. */
export function readConsistentRun(folder: string): Run {
  const run = readRun(folder)
  const [first, ...more] = checkSummary(run)
  if (!first) return run
  throw new UserError(
    `The records and the summary of ${folder} disagree: ${describeMismatch(first, 'the records give')}` +
      `${more.length > 0 ? `, and ${more.length} more figures differ` : ''}. ` +
      'See what changed with `memtrial verify <run>`. Then restore the folder from a copy, or run the benchmark again.',
  )
}
