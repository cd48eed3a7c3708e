// Checks the harness's speed and memory on real LoCoMo, against bare Vitest runs beside it.
// Usage: npm run perf [-- <locomo10.json>]. Without a file, it is downloaded.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { timeCalls, timeMem0 } from './speed/gateway.js'
import { createJobs, generateLargestSplit } from './speed/jobs.js'
import { startModel } from './speed/model.js'

const ROUNDS = 7

function downloadLocomo() {
  const command = join(import.meta.dirname, '..', '..', 'bin', 'memtrial.js')
  const json = execFileSync(process.execPath, [command, 'datasets', 'fetch', 'locomo', '--json'])
  return JSON.parse(json).datasets[0].files[0].path
}

/** The best of each figure. The jobs take turns, so that a slow minute harms them alike. */
async function measure(jobs) {
  const best = {}
  for (let round = 1; round <= ROUNDS; round++) {
    console.log(`Round ${round} of ${ROUNDS}`)
    for (const [name, job] of Object.entries(jobs)) {
      const { seconds, cpuSeconds, megabytes } = await job()
      const earlier = best[name] ?? { seconds, cpuSeconds, megabytes }
      best[name] = {
        seconds: Math.min(earlier.seconds, seconds),
        cpuSeconds: Math.min(earlier.cpuSeconds, cpuSeconds),
        megabytes: Math.max(earlier.megabytes, megabytes),
      }
    }
  }
  return best
}

function check(label, value, limit) {
  const isMet = value <= limit
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${label}: ${value.toFixed(2)}, limit ${limit}`)
  if (!isMet) process.exitCode = 1
}

async function main() {
  const dataset = resolve(process.argv[2] ?? downloadLocomo())
  const folder = mkdtempSync(join(tmpdir(), 'memtrial-perf-'))
  const model = await startModel()
  try {
    const best = await measure(createJobs(folder, dataset, model))
    const largestSplit = generateLargestSplit(folder)
    console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`)
    console.table({ ...best, largestSplit })
    const { bare, full, cached, empty, noModel, generated, tenfold, steps, fourfoldSteps } = best
    check('With a model, over the bare run', full.seconds / bare.seconds, 1.2)
    check('Its largest process, in MB', full.megabytes, 300)
    check('With no model, over empty cases', noModel.seconds / empty.seconds, 3.5)
    check('Fully cached, over empty cases', cached.seconds / empty.seconds, 3.5)
    check('CPU for ten times the questions', tenfold.cpuSeconds / noModel.cpuSeconds, 11)
    check('CPU for four times the steps', fourfoldSteps.cpuSeconds / steps.cpuSeconds, 4.4)
    check('The generated benchmark, over LoCoMo', generated.seconds / noModel.seconds, 2)
    check('Generating its 10m split, in MB', largestSplit.megabytes, 1000)
    const callMs = await timeCalls(folder)
    console.table({ callMs })
    check('What the gateway adds to a call, in ms', callMs.paid - callMs.direct, 2)
    console.table({ mem0: await timeMem0(folder, dataset) })
  } finally {
    await model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}

await main()
