import { existsSync, statSync } from 'node:fs'
import { z } from 'zod'
import { readRun } from '../../results/run-folder.ts'
import { messageOf, UserError } from '../../support/errors.ts'
import { describeIssue } from '../../support/parse-options.ts'
import { oneLine } from '../../support/terminal-text.ts'
import { readText } from '../../support/text-file.ts'
import { writeUserFile } from '../../support/user-file.ts'
import { BASELINE_VERSION, type Baseline, baselineSchema, createBaseline } from './baseline.ts'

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
  if (statSync(path).isDirectory()) return createBaseline(readRun(path))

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
function formatBaseline({ cases, ...head }: Baseline): string {
  const entry = ([key, value]: [string, unknown]): string =>
    `${JSON.stringify(key)}: ${JSON.stringify(value)}`
  const fields = Object.entries(head).map((field) => `  ${entry(field)},`)
  const rows = Object.entries(cases).map((row) => `    ${entry(row)}`)
  return ['{', ...fields, '  "cases": {', rows.join(',\n'), '  }', '}', ''].join('\n')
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
