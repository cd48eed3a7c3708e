import { renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isMainThread } from 'node:worker_threads'

// Loaded into every Node process of a run. Vitest kills its workers, so it reports as it goes.
function report() {
  const path = join(process.env.PERF_USAGE_FOLDER, `${process.pid}`)
  writeFileSync(`${path}.tmp`, JSON.stringify(process.resourceUsage()))
  renameSync(`${path}.tmp`, `${path}.json`)
}

if (isMainThread) {
  setInterval(report, 100).unref()
  process.on('exit', report)
}
