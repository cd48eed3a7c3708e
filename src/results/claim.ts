import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import type { Role } from '../config/endpoints.ts'
import type { Settings } from '../config/schema.ts'
import type { Manifest } from '../contract/manifest.ts'
import { writeJson } from '../support/disk.ts'
import { codeOf, isUserError, messageOf, UserError } from '../support/errors.ts'
import { hashOf } from '../support/hash.ts'
import type { Log } from '../support/log.ts'
import type { CallRecord } from './calls.ts'
import { lock } from './lock.ts'
import { FILES, readEntries, readManifest } from './run-folder.ts'

const ROLES: Role[] = ['answer', 'judge']

type Change = NonNullable<Manifest['forced']>[number]

const CHANGES: Record<Change, string> = {
  code: 'source code has changed',
  environment: 'a variable or option that the adapter may read has changed',
  'answer-url': "the answer model's URL has changed",
  'judge-url': "the judge model's URL has changed",
}

export interface Claim {
  folder: string
  manifest: Manifest
}

/** Takes the unfinished run that `wanted` continues, or else a new folder. `pid` holds the lock. */
export function claimRun(wanted: Manifest, settings: Settings, pid: number, log: Log): Claim {
  const parent = resolve(settings.root, settings.out, wanted.benchmark.name)
  try {
    mkdirSync(parent, { recursive: true })
    const earlier =
      settings.resume === 'off' ? undefined : findEarlier(parent, wanted, settings, pid, log)
    const folder = earlier?.folder ?? createFolder(parent, wanted.run, pid)
    const forced = earlier ? forcedChanges(earlier, wanted) : []
    const manifest = {
      ...wanted,
      run: basename(folder),
      recallRule: (earlier?.manifest ?? wanted).recallRule,
      scoringVersion: (earlier?.manifest ?? wanted).scoringVersion,
      startedAt: earlier?.manifest.startedAt ?? wanted.startedAt,
      forced: forced.length > 0 ? forced : undefined,
      notes: [...wanted.notes, ...forced.map(forceNote)],
    }
    // A summary says that a run has ended.
    rmSync(join(folder, FILES.summary), { force: true })
    writeJson(join(folder, FILES.manifest), manifest)
    return { folder, manifest }
  } catch (error) {
    if (isUserError(error) || !codeOf(error)) throw error
    throw new UserError(
      `Results cannot be written to ${parent} (${messageOf(error)}). Make room, or set MEMTRIAL_OUT to another folder.`,
    )
  }
}

/** Never an existing folder: a name that is taken gets a number. */
export function createFolder(parent: string, name: string, pid: number): string {
  for (let number = 1; ; number++) {
    const folder = join(parent, number === 1 ? name : `${name}-${number}`)
    try {
      mkdirSync(folder)
    } catch (error) {
      if (codeOf(error) === 'EEXIST') continue
      throw error
    }
    lock(folder, pid)
    return folder
  }
}

function findEarlier(
  parent: string,
  wanted: Manifest,
  settings: Settings,
  pid: number,
  log: Log,
): Claim | undefined {
  const runs = readdirSync(parent)
    .filter(
      (name) => !settings.run || name === wanted.run || name.replace(/-\d+$/, '') === wanted.run,
    )
    .flatMap((name) => readClaim(join(parent, name)) ?? [])
    .filter((run) => run.manifest.resumeKey === wanted.resumeKey && !usedOtherModel(run, wanted))
    .sort((a, b) => b.manifest.startedAt.localeCompare(a.manifest.startedAt))
  // What was given up before a run that finished is history.
  const lastFinished = runs.findIndex(({ manifest }) => manifest.finishedAt !== null)
  const unfinished = lastFinished < 0 ? runs : runs.slice(0, lastFinished)

  const isForced = settings.resume === 'force'
  const found = unfinished.find(
    (run) => (isForced || !changeSince(run, wanted)) && lock(run.folder, pid),
  )
  const [latest] = unfinished
  const change = latest && changeSince(latest, wanted)
  if (!found && change) {
    log.info(
      `Starting anew: ${CHANGES[change]} since the unfinished run ${latest.folder}. To finish that one all the same, set MEMTRIAL_RESUME=force.`,
    )
  }
  return found
}

function readClaim(folder: string): Claim | undefined {
  try {
    return { folder, manifest: readManifest(folder) }
  } catch {
    // Something else that the user keeps here.
    return undefined
  }
}

function usedOtherModel(earlier: Claim, wanted: Manifest): boolean {
  const modelOf = ({ fingerprint }: Manifest, role: Role): unknown => [
    role === 'answer' ? fingerprint.answerer : fingerprint.judgeModel,
    fingerprint[`${role}Params`],
  ]
  return changedRole(earlier, wanted, modelOf) !== undefined
}

/** What may have changed the results, though the settings that shape them are the same. */
function changeSince(earlier: Claim, wanted: Manifest): Change | undefined {
  if (earlier.manifest.codeHash !== wanted.codeHash) return 'code'
  if (earlier.manifest.environmentHash !== wanted.environmentHash) return 'environment'
  const moved = changedRole(earlier, wanted, ({ settings }, role) => settings[`${role}BaseUrl`])
  return moved && `${moved}-url`
}

/** Correcting a model that never gave a usable reply changes no result, and so does not count. */
function changedRole(
  { folder, manifest }: Claim,
  wanted: Manifest,
  read: (manifest: Manifest, role: Role) => unknown,
): Role | undefined {
  const changed = ROLES.filter(
    (role) => hashOf([read(manifest, role)]) !== hashOf([read(wanted, role)]),
  )
  if (changed.length === 0) return undefined
  for (const { role, valid } of readEntries<CallRecord>(join(folder, FILES.calls))) {
    if (valid && changed.includes(role)) return role
  }
  return undefined
}

function forcedChanges(earlier: Claim, wanted: Manifest): Change[] {
  const change = changeSince(earlier, wanted)
  return [...new Set([...(earlier.manifest.forced ?? []), ...(change ? [change] : [])])]
}

function forceNote(change: Change): string {
  return `Resumed by force: ${CHANGES[change]} since some cases ran.`
}
