import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { DataFile } from '../contract/benchmark.ts'
import { statFile } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'
import { describeMismatch, matchesPin } from './checksum.ts'
import { listFiles, upstreamPath } from './paths.ts'

const BUNDLED_FOLDERS = ['samples', 'catalogue']

export interface OwnCopies {
  find(file: DataFile): Promise<string | undefined>
}

/** The files that a user already keeps below `folder`, under their upstream names. */
export function createOwnCopies(
  folder: string,
  cacheDir: string,
  log: (line: string) => void,
): OwnCopies {
  let listing: Promise<string[]> | undefined

  async function find(file: DataFile): Promise<string | undefined> {
    if (!existsSync(folder)) return undefined
    listing ??= listFiles(folder, ['**'], BUNDLED_FOLDERS)
    const name = posix.basename(file.path)
    const namesakes = (await listing).filter((path) => posix.basename(path) === name)
    const placed = namesakes.filter((path) => `/${path}`.endsWith(`/${upstreamPath(file)}`))
    if (!file.sha256) {
      // With no hash to tell namesakes apart, only the upstream folders can.
      const path = placed.find((path) => isMeantAs(file, path)) ?? placed[0]
      return path && join(folder, path)
    }
    const mayMatch = (path: string): boolean =>
      namesakes.length === 1 || !file.bytes || statFile(join(folder, path)).size === file.bytes
    for (const path of new Set([...placed, ...namesakes.filter(mayMatch)])) {
      if (await matchesPin(join(folder, path), file.sha256, cacheDir)) return join(folder, path)
    }
    for (const path of namesakes.filter((path) => placed.includes(path) || path === name)) {
      const problem = `${join(folder, path)} ${describeMismatch(join(folder, path), file)}`
      if (isMeantAs(file, path)) {
        throw new UserError(
          `${problem} Remove it to get the pinned file, or name it in MEMTRIAL_DATASET to run it as it is.`,
        )
      }
      log(`${problem} It is not used.`)
    }
    return undefined
  }

  return { find }
}

/** In another benchmark's folder, a common name such as `prompts.py` is another file. */
function isMeantAs(file: DataFile, path: string): boolean {
  const [benchmark = ''] = file.path.split('/')
  return path === upstreamPath(file) || posix.dirname(path).toLowerCase().includes(benchmark)
}
