import { existsSync, realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, posix, relative, sep, win32 } from 'node:path'
import fastGlob from 'fast-glob'
import type { DataFile } from '../contract/benchmark.ts'
import { explaining } from '../support/disk.ts'
import { UserError } from '../support/errors.ts'
import { oneLine, shorten } from '../support/terminal-text.ts'

// Also ends a walk through a loop of symbolic links.
const MAX_FOLDER_DEPTH = 12
const MAX_NAMED_FILES = 5

/** The file itself, or the one file below a folder that the first fitting glob pattern matches. */
export async function resolveDataFile(path: string, patterns: readonly string[]): Promise<string> {
  if (!explaining(path, () => statSync(path)).isDirectory()) return path
  for (const pattern of patterns) {
    const [first, ...others] = await listFiles(path, [`**/${pattern}`])
    if (first === undefined) continue
    if (others.length === 0) return join(path, first)
    const names = [first, ...others].slice(0, MAX_NAMED_FILES).join(', ')
    throw new UserError(`${path} holds several data files (${names}). Name one of them.`)
  }
  throw new UserError(`${path} holds no file like ${patterns.join(' or ')}. Name the data file.`)
}

/** Sorted paths relative to `folder`, with forward slashes. */
export async function listFiles(
  folder: string,
  patterns: readonly string[],
  ignore: readonly string[] = [],
): Promise<string[]> {
  const paths = await fastGlob([...patterns], {
    cwd: folder,
    ignore: ['**/node_modules', '**/__MACOSX', ...ignore],
    deep: MAX_FOLDER_DEPTH,
    caseSensitiveMatch: false,
    suppressErrors: true,
  })
  return paths.sort()
}

/** Resolves a path that a data file names, refusing one that leaves `folder`. */
export function pathInside(folder: string, relativePath: string): string {
  const portable = posix.normalize(relativePath.replaceAll('\\', '/'))
  const path = join(folder, portable)
  const escapes =
    win32.parse(portable).root !== '' ||
    portable.includes('\0') ||
    !contains(folder, path) ||
    (existsSync(path) && !linksInside(folder, path))
  if (!escapes) return path
  throw new UserError(
    `The path "${shorten(oneLine(relativePath), 200)}" leads out of ${folder}. ` +
      'Put the file in that folder and name it by a relative path.',
  )
}

/** A pinned file's path without its first folder, which is the benchmark's. */
export function upstreamPath(file: DataFile): string {
  return file.path.slice(file.path.indexOf('/') + 1)
}

function linksInside(folder: string, path: string): boolean {
  const realFolder = realpathSync(folder)
  // In the Hugging Face cache, every file of <repo>/snapshots/<revision> links into <repo>/blobs.
  const blobs = realFolder.replace(/(?<=[\\/])snapshots[\\/][0-9a-f]{40}(?:[\\/].*)?$/, 'blobs')
  return [realFolder, blobs].some((allowed) => contains(allowed, realpathSync(path)))
}

function contains(folder: string, path: string): boolean {
  const route = relative(folder, path)
  return route.split(sep)[0] !== '..' && !isAbsolute(route)
}
