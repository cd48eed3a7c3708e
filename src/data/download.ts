import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { reasonOf } from '../calls/http.ts'
import type { DataFile } from '../contract/benchmark.ts'
import { formatBytes, readBytes } from '../support/disk.ts'
import {
  CallError,
  codeOf,
  isCallError,
  isUserError,
  messageOf,
  UnavailableError,
  UserError,
} from '../support/errors.ts'
import { describeImpostor, HEAD_BYTES } from '../support/text-file.ts'
import { describeMismatch, hashBytes } from './checksum.ts'
import { withLock } from './download-lock.ts'
import { type Host, requestFile, resolveSource, type Source } from './download-request.ts'
import { upstreamPath } from './paths.ts'

const RESPONSE_TIMEOUT_MS = 8000
const STALL_TIMEOUT_MS = 30_000
const PROGRESS_INTERVAL_MS = 2000
const PAUSE_MS = 250
const MAX_FRUITLESS_ATTEMPTS = 3

export interface DownloadOptions {
  mirror?: string
  hostOf(url: string): Host
  log(line: string): void
}

interface Transfer {
  file: DataFile
  source: Source
  host: Host
  partial: string
  /** Aborted when another process has taken the download over. */
  takenOver: AbortSignal
  log(line: string): void
}

/** `target` appears whole and checked, or not at all. An interrupted download is continued. */
export async function download(
  file: DataFile,
  target: string,
  { mirror, hostOf, log }: DownloadOptions,
): Promise<void> {
  const source = resolveSource(file.url, mirror)
  try {
    mkdirSync(dirname(target), { recursive: true })
    await withLock(target, log, async (takenOver) => {
      if (await isInPlace(file, target)) return
      log(`Downloading ${source.url}${file.bytes ? ` (${formatBytes(file.bytes)})` : ''}`)
      const partial = `${target}.part`
      const host = hostOf(source.url)
      const sha256 = await receiveChecked({ file, source, host, partial, takenOver, log })
      takenOver.throwIfAborted()
      renameSync(partial, target)
      log(`Saved ${target} (sha256 ${sha256}, ${file.sha256 ? 'as pinned' : 'no pin to check'})`)
    })
  } catch (cause) {
    if (isUserError(cause)) throw cause
    // The host is there and has the file, so the sample must not take its place.
    if (isCallError(cause) && cause.kind === 'fatal')
      throw new UserError(`Could not download ${source.url}: ${cause.message}`, { cause })
    if (isCallError(cause)) {
      throw new UnavailableError(
        `Could not download ${source.url} (${cause.message}). Check the connection, set ` +
          `HTTPS_PROXY or MEMTRIAL_MIRROR, or save the file as datasets/${upstreamPath(file)}.`,
        { cause },
      )
    }
    throw new UserError(
      `Could not write ${target} (${codeOf(cause) ?? messageOf(cause)}). ` +
        'Free some space, or set MEMTRIAL_CACHE to a writable folder.',
      { cause },
    )
  }
}

/** Another process may have fetched it meanwhile. */
async function isInPlace(file: DataFile, target: string): Promise<boolean> {
  return existsSync(target) && (!file.sha256 || (await hashBytes(target)) === file.sha256)
}

/** Returns the sha256 of the complete file. */
async function receiveChecked(transfer: Transfer): Promise<string> {
  const { file, source, partial } = transfer
  const resumed = sizeOf(partial) > 0
  await receiveWithRetries(transfer)
  const sha256 = await hashBytes(partial)
  const impostor = describeImpostor(readBytes(partial, 0, HEAD_BYTES))
  if (file.sha256 ? sha256 === file.sha256 : !impostor) return sha256
  const mismatch = describeMismatch(partial, file)
  rmSync(partial)
  // The fault may lie in what an earlier run left.
  if (resumed) return receiveChecked(transfer)
  if (impostor) throw new UnavailableError(`What ${source.url} sent ${impostor}`)
  throw new UserError(
    `What ${source.url} sent ${mismatch} It was discarded. Try again, or use another mirror.`,
  )
}

async function receiveWithRetries(transfer: Transfer): Promise<void> {
  let furthestByte = sizeOf(transfer.partial)
  for (let fruitless = 1; ; fruitless++) {
    try {
      const timeoutMs = RESPONSE_TIMEOUT_MS * fruitless
      return await transfer.host.throttle.send(() => receive(transfer, timeoutMs))
    } catch (error) {
      if (!isCallError(error)) throw error
      // Nothing lies beyond the bytes on disk, so the hash decides.
      if (error.status === 416 && furthestByte > 0) return
      if (sizeOf(transfer.partial) > furthestByte) fruitless = 0
      if (error.kind !== 'transient' || fruitless >= MAX_FRUITLESS_ATTEMPTS) throw error
      furthestByte = Math.max(furthestByte, sizeOf(transfer.partial))
      await sleep(PAUSE_MS * fruitless)
    }
  }
}

async function receive(transfer: Transfer, timeoutMs: number): Promise<void> {
  const { file, source, host, partial, takenOver, log } = transfer
  takenOver.throwIfAborted()
  // Only a hash can show that two halves belong together.
  const fromByte = file.sha256 ? sizeOf(partial) : 0
  appendFileSync(partial, '')
  const abort = new AbortController()
  const abortAfter = (ms: number): NodeJS.Timeout =>
    setTimeout(() => abort.abort(new Error(`no answer for ${ms / 1000} s`)), ms)
  let deadline = abortAfter(timeoutMs)
  try {
    const response = await requestFile(source, { host, fromByte, signal: abort.signal })
    clearTimeout(deadline)
    deadline = abortAfter(STALL_TIMEOUT_MS)
    let bytes = response.status === 206 ? fromByte : 0
    if (bytes > 0) log(`  continuing after ${formatBytes(bytes)}`)
    const length = Number(response.headers.get('content-length'))
    const showProgress = createProgress(file.bytes ?? (length && bytes + length), log)
    const output = await open(partial, bytes > 0 ? 'a' : 'w')
    try {
      for await (const chunk of chunksOf(response.body)) {
        takenOver.throwIfAborted()
        await output.writeFile(chunk)
        deadline.refresh()
        bytes += chunk.length
        showProgress(bytes)
        if (file.bytes !== undefined && bytes > file.bytes) break
      }
    } finally {
      await output.close()
    }
  } finally {
    clearTimeout(deadline)
  }
}

/** Tells a broken connection, which is worth another try, from a failed write. */
async function* chunksOf(body: AsyncIterable<Uint8Array> | null): AsyncGenerator<Uint8Array> {
  try {
    if (body) yield* body
  } catch (cause) {
    throw new CallError('transient', `the transfer broke off: ${reasonOf(cause)}`, { cause })
  }
}

function createProgress(totalBytes: number, log: DownloadOptions['log']): (bytes: number) => void {
  let shownAt = Date.now()
  return (bytes) => {
    if (Date.now() - shownAt < PROGRESS_INTERVAL_MS) return
    shownAt = Date.now()
    const share = ` of ${formatBytes(totalBytes)} (${Math.floor((100 * bytes) / totalBytes)}%)`
    log(`  ${formatBytes(bytes)}${totalBytes ? share : ''}`)
  }
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}
