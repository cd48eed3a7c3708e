import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Config } from '../../src/config/settings.ts'
import { nameAt } from '../../src/config/sweep.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import { pathInside } from '../../src/data/paths.ts'
import { createFolder } from '../../src/results/claim.ts'
import { FILES } from '../../src/results/run-folder.ts'
import { digestsOf } from '../../src/run/plan/code-state.ts'
import { groupBy } from '../../src/support/collections.ts'
import { writeJson } from '../../src/support/disk.ts'
import { UserError } from '../../src/support/errors.ts'
import { hashOf } from '../../src/support/hash.ts'
import type { FileReport, Parcel } from '../channel.ts'
import type { StartedRun } from '../mailbox.ts'

type Shards = [FileReport, ...FileReport[]]

/** The shards of each run: one benchmark on one adapter. */
export function groupShards(reports: FileReport[]): Shards[] {
  return [
    ...groupBy(reports, ({ benchmark, label, point }) =>
      nameAt(`${benchmark} ${label}`, point),
    ).values(),
  ] as Shards[]
}

/** Joins the shards' folders into one. Vitest itself accepts any set of blobs. `commit` is the merge's own. */
export function mergeShards(
  shards: Shards,
  config: Config,
  commit: string | undefined,
): StartedRun | undefined {
  const [{ benchmark, label }] = shards
  const title = `${benchmark} on ${label}`
  refuseIncompleteSet(shards, title)
  const parcels = shards.flatMap(({ parcel }) => parcel ?? [])
  const manifests = parcels.map(
    (parcel): Manifest => JSON.parse(unpack(parcel, FILES.manifest).toString()),
  )
  refuseDifferences(
    shards.map(({ configuration }) => configuration),
    title,
  )
  refuseDifferences(
    manifests.map(({ codeHash, git, environmentHash, adapter, reused, recallRule }) => ({
      'source code': codeHash,
      commit: git?.commit,
      'the variables of .env or of the adapter': environmentHash,
      'backend version': adapter.version,
      'the run that they reuse': reused?.stage,
      'the rule of evidence recall': recallRule,
    })),
    title,
  )
  const [first] = manifests
  if (!first) return undefined
  const change = changeSinceShards(first, parcels, config.root, commit)
  if (change) {
    throw new UserError(
      `The blobs of ${title} are of other code than this: ${change}. Run the shards again, or merge in a checkout of their code.`,
    )
  }

  const settings = config.settingsOf(benchmark)
  const parent = resolve(settings.root, settings.out, benchmark)
  mkdirSync(parent, { recursive: true })
  const folder = createFolder(
    parent,
    (first.sweep || first.repeat ? undefined : settings.run) ??
      first.run.replace(/-shard-\d+-of-\d+(?:-\d+)?$/, ''),
    process.pid,
  )
  for (const parcel of parcels) unpackInto(folder, parcel)

  const placed = manifests.flatMap(({ cases }, shard) =>
    cases.map((id, index) => ({ id, position: parcels[shard]?.positions[index] ?? 0 })),
  )
  writeJson(join(folder, FILES.manifest), {
    ...first,
    run: basename(folder),
    notes: [...new Set(manifests.flatMap(({ notes }) => notes))],
    startedAt: manifests.map(({ startedAt }) => startedAt).sort()[0],
    // The shards resume; their merge is made anew.
    resumeKey: hashOf(['merged', manifests.map(({ resumeKey }) => resumeKey)]),
    cases: placed.sort((a, b) => a.position - b.position).map(({ id }) => id),
  })
  return { folder, benchmark, stopped: parcels.find(({ stopped }) => stopped)?.stopped }
}

/** Only what the merge has is compared, since it needs no build and no adapter. */
function changeSinceShards(
  { git }: Manifest,
  parcels: Parcel[],
  root: string,
  commit: string | undefined,
): string | undefined {
  if (git && commit && git.commit !== commit) {
    return `they ran on commit ${git.commit.slice(0, 12)}, and this is ${commit.slice(0, 12)}`
  }
  const then = parcels[0]?.digests ?? {}
  const present = Object.keys(then)
    .map((name) => resolve(root, name))
    .filter(existsSync)
  const now = digestsOf(root, present)
  const changed = Object.keys(now).find((name) => now[name] !== then[name])
  return changed && `${changed} has changed since they ran`
}

function refuseIncompleteSet(shards: Shards, title: string): void {
  const counts = new Set(shards.map(({ shard }) => shard.count))
  if (counts.size > 1) {
    throw new UserError(
      `The blobs of ${title} come from splits into ${[...counts].join(' and ')} shards. Remove the stale ones.`,
    )
  }
  const { count } = shards[0].shard
  for (let index = 1; index <= count; index++) {
    const [found, doubled] = shards.filter(({ shard }) => shard.index === index)
    const name = `Shard ${index}/${count} of ${title}`
    if (!found)
      throw new UserError(
        `${name} is missing. Run it with --shard=${index}/${count} --reporter=blob, and add its blob.`,
      )
    if (doubled) throw new UserError(`${name} is in the blobs twice. Remove one of them.`)
    const hasFailedToLoad = Object.keys(found.configuration).length === 0
    if (hasFailedToLoad || (found.hasCases && !found.parcel))
      throw new UserError(`${name} ended without results. Run it again.`)
  }
}

function refuseDifferences(configurations: Record<string, unknown>[], title: string): void {
  const [first = {}] = configurations
  const differing = Object.keys(first).filter((name) =>
    configurations.some((other) => other[name] !== first[name]),
  )
  if (differing.length === 0) return
  throw new UserError(
    `The shards of ${title} differ in: ${differing.join(', ')}. Run them all with the same settings and code.`,
  )
}

function unpack(parcel: Parcel, path: string): Buffer {
  return gunzipSync(Buffer.from(parcel.files[path] ?? '', 'base64'))
}

function unpackInto(folder: string, parcel: Parcel): void {
  for (const name of Object.keys(parcel.files).filter((name) => name !== FILES.manifest)) {
    const path = pathInside(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    const write = name.endsWith('.jsonl') ? appendFileSync : writeFileSync
    write(path, unpack(parcel, name))
  }
}
