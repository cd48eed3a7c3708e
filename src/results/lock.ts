import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { codeOf } from '../support/errors.ts'

const LOCK = /^lock-(\d+)$/

/** Claims a run folder for a process. Each claimant writes first and looks second, so two cannot both win. */
export function lock(folder: string, pid: number): boolean {
  writeFileSync(join(folder, `lock-${pid}`), hostname())
  const isFree = !isLocked(folder, pid)
  if (!isFree) rmSync(join(folder, `lock-${pid}`))
  return isFree
}

/** Also removes the locks that dead processes left. */
export function unlock(folder: string): void {
  for (const name of readdirSync(folder).filter((file) => LOCK.test(file))) {
    rmSync(join(folder, name), { force: true })
  }
}

/** A lock from another machine is stale: the folder was carried here, as between CI jobs. */
export function isLocked(folder: string, ownPid?: number): boolean {
  return readdirSync(folder).some((name) => {
    const pid = Number(LOCK.exec(name)?.[1])
    return (
      pid > 0 && pid !== ownPid && readIfPresent(join(folder, name)) === hostname() && isAlive(pid)
    )
  })
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
  // In a container, nothing may reap a killed process.
  return !/\) Z /.test(readIfPresent(`/proc/${pid}/stat`))
}

function readIfPresent(path: string): string {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}
