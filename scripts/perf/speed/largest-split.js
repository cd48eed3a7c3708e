// node largest-split.js <project>: generates each 10m history in turn with the project's memtrial,
// and prints what that took.
import assert from 'node:assert'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

const path = join(process.argv[2], 'node_modules/memtrial/dist/benches/generated/benchmark.js')
const { default: benchmark } = await import(pathToFileURL(path))
const { scenarios } = benchmark.load({ split: '10m', options: benchmark.options.parse({}) })

for (const scenario of scenarios) {
  let characters = 0
  for (const { turns } of scenario.sessions()) {
    for (const { text } of turns) characters += Buffer.byteLength(text)
  }
  assert(characters > 0.99 * scenario.characters, `${scenario.id} has ${characters} characters`)
}

const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
console.log(
  JSON.stringify({
    seconds: Math.round(process.uptime()),
    cpuSeconds: Math.round((userCPUTime + systemCPUTime) / 1e6),
    megabytes: Math.round((maxRSS * 1024) / 1e6),
  }),
)
