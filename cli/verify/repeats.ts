import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describeMismatch, mismatchesOf } from '../../src/analysis/consistency.ts'
import { joinRecords } from '../../src/analysis/repeats.ts'
import { pathInside } from '../../src/data/paths.ts'
import { FILES, type Run, readManifest, readRecords } from '../../src/results/run-folder.ts'
import { UserError } from '../../src/support/errors.ts'
import type { Difference } from './case.ts'
import type { Checked } from './cases.ts'

/** A run that joins repeats has no journal. Each repeat is verified, and then the joining. */
export async function checkRepeats(
  run: Run,
  verify: (folder: string) => Promise<Checked>,
): Promise<Checked> {
  const checked: Checked = { differences: [], limits: [], isPartial: false, prompts: 0 }
  const names = run.manifest.repeats ?? []
  const folders = names.map((name) => repeatFolder(run, name))
  for (const [at, folder] of folders.entries()) {
    const { fingerprint, repeat, repeats } = readManifest(folder)
    const mismatches = mismatchesOf(
      { fingerprint, repeat, repeats },
      { fingerprint: run.manifest.fingerprint, repeat: { index: at + 1, count: names.length } },
    )
    for (const mismatch of mismatches) {
      const message = describeMismatch(mismatch, 'the joined run has')
      checked.differences.push({ subject: `${names[at]}: ${FILES.manifest}`, message })
    }
    if (repeats) continue
    const { differences, limits, isPartial, prompts } = await verify(folder)
    for (const { subject, message } of differences)
      checked.differences.push({ subject: `${names[at]}: ${subject}`, message })
    checked.limits.push(...limits)
    checked.isPartial ||= isPartial
    checked.prompts += prompts
  }
  checked.differences.push(...checkJoining(run.folder, folders))
  return checked
}

function repeatFolder({ folder }: Run, name: string): string {
  const path = pathInside(dirname(folder), name)
  if (existsSync(join(path, FILES.manifest))) return path
  throw new UserError(
    `${folder} joins repeats, whose folders have the journals. Put the folder ${name} beside it.`,
  )
}

/** The records are in the order of the cases, so the files are read side by side. */
function* checkJoining(folder: string, repeats: string[]): Generator<Difference> {
  const files = repeats.map(readRecords)
  try {
    for (const record of readRecords(folder)) {
      const parts = files.map((file) => file.next().value)
      // A dropped case is named by the check of the plan.
      if (parts.some((part) => part?.id !== record.id)) {
        yield { subject: record.id, message: 'the repeats have another case in its place' }
        return
      }
      // The end of the joined run settles traces and causes anew.
      const open = { trace: null, cause: null }
      const joined = { ...joinRecords(parts), ...open }
      for (const mismatch of mismatchesOf({ ...record, ...open }, joined))
        yield { subject: record.id, message: describeMismatch(mismatch, 'the repeats give') }
    }
  } finally {
    for (const file of files) file.return(undefined)
  }
}
