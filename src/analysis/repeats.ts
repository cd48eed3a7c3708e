// Each repeat is an ordinary run. Joined, they are one run with a record for each question.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Manifest } from '../contract/manifest.ts'
import type { CaseRecord, ModelUsage, SlimRecord } from '../contract/record.ts'
import { totalOf } from '../contract/spend.ts'
import type { Repeats } from '../contract/summary.ts'
import { createFolder } from '../results/claim.ts'
import { asLines } from '../results/lines.ts'
import { FILES, type Run, readEntries } from '../results/run-folder.ts'
import { meanScores } from '../scoring/standard.ts'
import { writeAtomically, writeJson } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'
import { hashOf } from '../support/hash.ts'
import { estimate } from './stats/estimate.ts'
import { byRepeat } from './stats/noise.ts'

// Model calls stay with their repeats, and all repeats have the same histories.
const NOT_APPENDED: string[] = [FILES.records, FILES.calls, FILES.conversations]

/** Writes the joined run of ended repeats beside them, and gives its folder, locked for this process. */
export function joinRepeats(runs: [Run, ...Run[]], name: string): string {
  const [first] = runs
  const manifests = runs.map(({ manifest }) => manifest)
  refuseDifferences(manifests)
  const folder = createFolder(dirname(first.folder), name, process.pid)
  writeAtomically(join(folder, FILES.records), asLines(joinedRecords(runs)))
  copy(FILES.conversations, first.folder, folder)
  for (const run of runs) {
    copy('contexts', run.folder, folder)
    const logs = readdirSync(run.folder).filter(
      (file) => file.endsWith('.jsonl') && !NOT_APPENDED.includes(file),
    )
    for (const file of logs)
      appendFileSync(join(folder, file), readFileSync(join(run.folder, file)))
  }
  const manifest: Manifest = {
    ...first.manifest,
    run: basename(folder),
    repeat: undefined,
    repeats: manifests.map(({ run }) => run),
    notes: [...new Set(manifests.flatMap(({ notes }) => notes))],
    // The repeats resume; their join is made anew.
    resumeKey: hashOf(['repeats', manifests.map(({ resumeKey }) => resumeKey)]),
    finishedAt: null,
  }
  writeJson(join(folder, FILES.manifest), manifest)
  return folder
}

function refuseDifferences(manifests: Manifest[]): void {
  const versions = manifests.map(({ codeHash, adapter, cases, fingerprint }) =>
    hashOf([codeHash, adapter.version, cases, fingerprint]),
  )
  if (new Set(versions).size === 1) return
  throw new UserError(
    'The code, the backend or the settings changed between the repeats. Run the command again.',
  )
}

function copy(name: string, from: string, to: string): void {
  if (existsSync(join(from, name))) cpSync(join(from, name), join(to, name), { recursive: true })
}

/** An ended run's records are in the order of its cases, so the files are read side by side. */
function* joinedRecords(runs: [Run, ...Run[]]): Generator<CaseRecord> {
  const files = runs.map(({ folder }) => readEntries<CaseRecord>(join(folder, FILES.records)))
  try {
    for (const _ of runs[0].manifest.cases)
      yield joinRecords(files.map((file) => file.next().value))
  } finally {
    for (const file of files) file.return(undefined)
  }
}

/** Mean scores, with the texts of the first repeat that has the majority's verdict. A tie is wrong. */
export function joinRecords(records: CaseRecord[]): CaseRecord {
  const scored = records.filter(({ status }) => status === 'scored')
  const isRight = scored.filter(({ correct }) => correct).length > scored.length / 2
  const shown = scored.find(({ correct }) => Boolean(correct) === isRight) ?? records[0]
  const usageOf = (role: 'answer' | 'judge'): ModelUsage | undefined =>
    totalOf(records.flatMap(({ usage }) => usage[role] ?? []))
  const flags = [...new Set(records.flatMap((record) => record.flags ?? []))]
  return {
    ...(shown as CaseRecord),
    scores: meanScores(scored),
    flags: flags.length > 0 ? flags : undefined,
    usage: { answer: usageOf('answer'), judge: usageOf('judge') },
    repeats: records.map(({ status, correct, scores, answer }) =>
      status === 'scored' ? { correct, scores, answer } : null,
    ),
  }
}

export function summarizeRepeats(manifest: Manifest, records: SlimRecord[]): Repeats | undefined {
  const { repeats: runs, metrics: specs, headline } = manifest
  if (!runs) return undefined
  const repeats = byRepeat(records)
  const metrics: Repeats['metrics'] = {}
  for (const spec of specs) {
    const values = repeats.flatMap((repeat) => estimate(spec, specs, repeat)?.value ?? [])
    if (values.length < runs.length) continue
    const mean = values.reduce((sum, value) => sum + value) / values.length
    const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
    metrics[spec.name] = { values, mean, spread: Math.sqrt(squares / (values.length - 1)) }
  }
  const isFlipped = ({ repeats = [] }: SlimRecord): boolean => {
    const outcomes = repeats.flatMap((each) =>
      each ? [each.correct ?? each.scores[headline]] : [],
    )
    return new Set(outcomes).size > 1
  }
  return { runs, metrics, flipped: records.filter(isFlipped).map(({ id }) => id) }
}
