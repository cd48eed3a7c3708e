import { existsSync, statSync } from 'node:fs'
import { z } from 'zod'
import { fingerprintSchema } from '../../contract/manifest.ts'
import type { Scores } from '../../contract/record.ts'
import type { Run } from '../../results/run-folder.ts'
import { writeUserFile } from '../../support/disk.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { describeIssue } from '../../support/parse-options.ts'
import { oneLine } from '../../support/terminal-text.ts'
import { readText } from '../../support/text-file.ts'
import { readConsistentRun } from '../consistency.ts'
import { findMetric, scoresBehind } from '../stats/metric.ts'

export const BASELINE_VERSION = 1
const DECIMALS = 6

const rowSchema = z.array(z.number().nullable()).nullable()

export const baselineSchema = z.object({
  baselineVersion: z.literal(BASELINE_VERSION),
  run: z.string(),
  adapter: z.string(),
  split: z.string(),
  fingerprint: fingerprintSchema,
  recallRule: z.literal([1, 2]).default(1),
  /** How many cases rest on selectively replaced replies. */
  replacedCases: z.number().default(0),
  /** The columns of `cases`. */
  scores: z.array(z.string()),
  /** Each case's scores, with `null` for one that does not apply; or `null` for an error. */
  cases: z.record(z.string(), rowSchema),
  /** Where those are means: each repeat's row. */
  repeats: z.record(z.string(), z.array(rowSchema)).optional(),
})

/** The scores of a complete run, without any text from the data set or the models. */
export type Baseline = z.infer<typeof baselineSchema>

/** A score as a baseline holds it. */
export function rounded(score: number): number {
  return Number(score.toFixed(DECIMALS))
}

/** Keeps every score, or only the context's size and those behind the metrics named. */
export function createBaseline(run: Run, metrics?: readonly string[]): Baseline {
  const { folder, manifest, records, summary } = run
  if (!summary.complete) {
    throw new UserError(
      `The run in ${folder} is incomplete, so it cannot be a baseline. Run it again to finish it.`,
    )
  }
  const scores = scoresToKeep(run, metrics)
  const rowOf = (values: Scores): (number | null)[] =>
    scores.map((name) => values[name]).map((score) => (score === undefined ? null : rounded(score)))
  const cases = records.map(({ id, status, scores }) => [
    id,
    status === 'scored' ? rowOf(scores) : null,
  ])
  const repeats = records.map(({ id, repeats = [] }) => [
    id,
    repeats.map((each) => each && rowOf(each.scores)),
  ])
  return {
    baselineVersion: BASELINE_VERSION,
    run: manifest.run,
    adapter: manifest.adapter.label,
    split: manifest.split,
    fingerprint: manifest.fingerprint,
    recallRule: manifest.recallRule ?? 1,
    replacedCases: summary.replacedCases ?? 0,
    scores,
    cases: Object.fromEntries(cases),
    ...(manifest.repeats && { repeats: Object.fromEntries(repeats) }),
  }
}

function scoresToKeep({ folder, manifest, records }: Run, metrics?: readonly string[]): string[] {
  const present = new Set(records.flatMap((record) => Object.keys(record.scores)))
  if (present.size === 0) {
    throw new UserError(`The run in ${folder} has no scores. Run it without MEMTRIAL_UNTIL.`)
  }
  const wanted = metrics?.flatMap((name) => {
    const scores = scoresBehind(findMetric(manifest.metrics, name.trim()), manifest.metrics)
    if (scores.every((score) => present.has(score))) return scores
    throw new UserError(`No case of the run in ${folder} has "${name}". Choose another metric.`)
  })
  // Every verdict tells of a large change in the context's size.
  if (present.has('contextTokens')) wanted?.push('contextTokens')
  return [...new Set(wanted ?? present)].sort()
}

const CURE = 'Give a run folder, or a file written by `memtrial baseline <run>`.'

/** Replaces an older baseline, but no other file. */
export function saveBaseline(path: string, baseline: Baseline): void {
  if (existsSync(path) && !isBaselineText(readText(path))) {
    throw new UserError(`${path} exists and is not a baseline. Name another file with --out.`)
  }
  writeUserFile(path, formatBaseline(baseline))
}

/** Reads a baseline file or a run folder. */
export function loadBaseline(path: string): Baseline {
  if (!existsSync(path)) throw new UserError(`The baseline ${path} does not exist. ${CURE}`)
  if (statSync(path).isDirectory()) return createBaseline(readConsistentRun(path))

  const text = readText(path)
  if (!isBaselineText(text)) throw new UserError(`${path} is not a baseline. ${CURE}`)
  const json = parseJson(path, text)
  if (z.object({ baselineVersion: z.number().gt(BASELINE_VERSION) }).safeParse(json).success) {
    throw new UserError(`The baseline ${path} was written by a newer memtrial. Upgrade memtrial.`)
  }

  const { data, error } = baselineSchema.safeParse(json, { reportInput: true })
  if (!data) {
    const [problem = ''] = error.issues.map((issue) => describeIssue(issue))
    throw damaged(path, problem)
  }
  for (const [id, row] of Object.entries(data.cases)) {
    if (row && row.length !== data.scores.length) {
      throw damaged(path, `"${id}" does not have ${data.scores.length} scores.`)
    }
  }
  return data
}

/** JSON with one case on each line, so that a diff shows which questions changed. */
function formatBaseline({ cases, repeats, ...head }: Baseline): string {
  const entry = ([key, value]: [string, unknown]): string =>
    `${JSON.stringify(key)}: ${JSON.stringify(value)}`
  const fields = Object.entries(head).map((field) => `  ${entry(field)},`)
  const table = (name: string, rows: object): string =>
    `  "${name}": {\n${Object.entries(rows)
      .map((row) => `    ${entry(row)}`)
      .join(',\n')}\n  }`
  const tables = [table('cases', cases), ...(repeats ? [table('repeats', repeats)] : [])]
  return ['{', ...fields, tables.join(',\n'), '}', ''].join('\n')
}

// Goes by the text, so that a damaged baseline is still known for one and can be written again.
function isBaselineText(text: string): boolean {
  return text.includes('"baselineVersion"')
}

function parseJson(path: string, text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    const conflicted = /^<{7} /m.test(text)
    throw damaged(path, conflicted ? 'it holds a merge conflict.' : `${oneLine(messageOf(error))}.`)
  }
}

function damaged(path: string, problem: string): UserError {
  return new UserError(
    `The baseline ${path} is damaged: ${problem} Write it again with \`memtrial baseline <run>\`.`,
  )
}
