import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { DataFile, FileSource } from '../contract/benchmark.ts'
import { UnavailableError } from '../support/errors.ts'
import { describeMismatch, hashFile } from './checksum.ts'
import type { Host } from './download-request.ts'
import { createOwnCopies } from './own-copies.ts'
import { pathInside, upstreamPath } from './paths.ts'

export { isUnavailable } from '../support/errors.ts'
export { hashFile } from './checksum.ts'

const PARALLEL_DOWNLOADS = 16

export interface FileSourceOptions {
  /** The project's folder, whose `datasets` folder may hold the user's own copies. */
  root: string
  cacheDir: string
  offline?: boolean
  /** Replaces the origin of every URL. */
  mirror?: string
  log(line: string): void
}

/** Where a download is kept. */
export function cachedPath(file: DataFile, cacheDir: string): string {
  return pathInside(join(cacheDir, 'data'), file.path)
}

/** Looks in the project's `datasets` folder, then in the cache, then downloads. */
export function createFileSource(options: FileSourceOptions): FileSource {
  const { root, cacheDir, offline, mirror, log } = options
  const ownCopies = createOwnCopies(join(root, 'datasets'), cacheDir, log)
  const downloads = new Map<string, Promise<void>>()
  let hostOf: ((url: string) => Host) | undefined
  const shownLicences = new Set<string>()

  async function find(file: DataFile): Promise<string | undefined> {
    const path = cachedPath(file, cacheDir)
    const ownCopy = await ownCopies.find(file)
    if (ownCopy) return ownCopy
    if (!existsSync(path)) return undefined
    if (!file.sha256 || (await hashFile(path, cacheDir)) === file.sha256) return path
    log(`The cached ${path} ${describeMismatch(path, file)}`)
    return undefined
  }

  async function fetchInto(path: string, file: DataFile, report: typeof log): Promise<void> {
    // Most runs download nothing.
    const { download } = await import('./download.ts')
    const { createHosts } = await import('./download-request.ts')
    hostOf ??= createHosts(log)
    await download(file, path, { mirror, hostOf, log: report })
    if (!shownLicences.has(file.licence)) log(`Licence: ${file.licence}`)
    shownLicences.add(file.licence)
  }

  async function fetchMissing(file: DataFile, report: typeof log): Promise<string> {
    if (offline) {
      throw new UnavailableError(
        `${file.path} is not on disk, and downloads are off. Unset MEMTRIAL_OFFLINE, ` +
          `or save ${file.url} as ${join(root, 'datasets', upstreamPath(file))}.`,
      )
    }
    const path = cachedPath(file, cacheDir)
    if (!downloads.has(path)) {
      const fetching = fetchInto(path, file, report).finally(() => downloads.delete(path))
      downloads.set(path, fetching)
    }
    await downloads.get(path)
    return path
  }

  async function getAll(files: readonly DataFile[]): Promise<string[]> {
    const found = await Promise.all(files.map(find))
    const missing = files.filter((_, index) => !found[index])
    if (missing.length > 0 && !offline) log(`Downloading ${missing.length} files`)
    for (let done = 0; done < missing.length; done += PARALLEL_DOWNLOADS) {
      if (done > 0) log(`  ${done} of ${missing.length}`)
      const batch = missing.slice(done, done + PARALLEL_DOWNLOADS)
      await Promise.all(batch.map((file) => fetchMissing(file, () => {})))
    }
    return files.map((file, index) => found[index] ?? cachedPath(file, cacheDir))
  }

  return { find, get: async (file) => (await find(file)) ?? fetchMissing(file, log), getAll }
}
