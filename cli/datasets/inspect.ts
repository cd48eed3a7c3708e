import { existsSync } from 'node:fs'
import type { DataFile } from '../../src/contract/benchmark.ts'
import { describeMismatch, hashBytes, hashFile } from '../../src/data/checksum.ts'
import { cachedPath, isUnavailable } from '../../src/data/files.ts'
import { statFile } from '../../src/support/disk.ts'
import { isUserError } from '../../src/support/errors.ts'
import { PUBLISHED, type Target } from './targets.ts'

/** Worst first. */
const STATUSES = ['damaged', 'missing', 'present'] as const
export type Status = (typeof STATUSES)[number]

export interface FileReport {
  url: string
  sha256: string | null
  bytes: number | null
  licence: string
  status: Status
  path: string | null
  problem: string | null
}

export interface Report {
  benchmark: string
  split: string
  default: boolean
  status: Status
  /** Known once the split has been read. */
  questions: number | null
  files: FileReport[]
  problems: string[]
}

/** What is on disk, going by the hashes that earlier runs remembered. */
export async function inspect(target: Target): Promise<Report> {
  const files = await Promise.all(target.pinned.map((file) => inspectFile(file, target)))
  const report = reportOf(target, files)
  return mayHaveOtherForm(report) ? read(target, report) : report
}

/** Hashes every byte again, then reads the split as a run would. */
export async function verify(target: Target): Promise<Report> {
  const files = await Promise.all(target.pinned.map((file) => verifyFile(file, target)))
  const report = reportOf(target, files)
  return report.status === 'present' || mayHaveOtherForm(report) ? read(target, report) : report
}

export async function fetchTarget(target: Target): Promise<Report> {
  if ((await inspect(target)).status !== 'present') {
    for (const file of target.pinned) await target.files.get(file)
  }
  const questions = await target.countQuestions(target.files)
  return { ...(await inspect(target)), questions }
}

/** A user may hold a split in another of upstream's formats, which only its loader can find. */
function mayHaveOtherForm({ split, files }: Report): boolean {
  return split !== PUBLISHED && files.every((file) => file.status === 'missing')
}

async function read(target: Target, report: Report): Promise<Report> {
  try {
    return { ...report, status: 'present', questions: await target.countQuestions(target.onDisk) }
  } catch (error) {
    if (isUnavailable(error)) return { ...report, status: 'missing' }
    if (isUserError(error)) return { ...report, status: 'damaged', problems: [error.message] }
    throw error
  }
}

function reportOf({ benchmark, split, isDefault }: Target, files: FileReport[]): Report {
  const status =
    STATUSES.find((status) => files.some((file) => file.status === status)) ?? 'present'
  const problems = files.flatMap((file) => file.problem ?? [])
  return { benchmark, split, default: isDefault, status, questions: null, files, problems }
}

async function inspectFile(file: DataFile, { files, cacheDir }: Target): Promise<FileReport> {
  const { url, sha256 = null, bytes = null, licence } = file
  const missing: FileReport = {
    url,
    sha256,
    bytes,
    licence,
    status: 'missing',
    path: null,
    problem: null,
  }
  try {
    const path = await files.find(file)
    if (path) return { ...missing, status: 'present', path, bytes: bytes ?? statFile(path).size }
  } catch (error) {
    if (!isUserError(error)) throw error
    return { ...missing, status: 'damaged', problem: error.message }
  }
  const path = cachedPath(file, cacheDir)
  if (!existsSync(path)) return missing
  const problem = `${path} ${describeMismatch(path, file)} \`memtrial datasets fetch\` replaces it.`
  return { ...missing, status: 'damaged', path, problem }
}

async function verifyFile(file: DataFile, target: Target): Promise<FileReport> {
  const report = await inspectFile(file, target)
  const { status, path } = report
  if (status !== 'present' || !path) return report
  if ((await hashBytes(path)) === (await hashFile(path, target.cacheDir))) return report
  const problem = `${path} has changed on disk since it was checked. Delete it, and fetch it again.`
  return { ...report, status: 'damaged', problem }
}
