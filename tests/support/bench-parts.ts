import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { measure } from '../../src/analysis/stats/measure.ts'
import { judgeOf } from '../../src/benchmark/prompts.ts'
import { createFileSource } from '../../src/data/files.ts'
import { metricsOf } from '../../src/scoring/standard.ts'

// Drives a benchmark's loader and protocol directly, without the engine.

export function samplePath(...parts) {
  return join(import.meta.dirname, '..', '..', 'datasets', 'samples', ...parts)
}

export function readJsonLines(path) {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

/** A temporary folder with these files. Values that are not text or bytes are written as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'memtrial-bench-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content))
  }
  return folder
}

export function fileWith(name, content) {
  return join(folderWith({ [name]: content }), name)
}

export async function loadData(benchmark, { options = {}, root = folderWith(), ...context } = {}) {
  const cacheDir = join(root, 'cache')
  return benchmark.load({
    split: 'custom',
    path: context.split ? undefined : samplePath(benchmark.name),
    options: benchmark.options.parse(options),
    files: createFileSource({ root, cacheDir, offline: true, log() {} }),
    root,
    cacheDir,
    ...context,
  })
}

export function questionsOf(dataset) {
  return dataset.scenarios.flatMap(({ steps }) => steps.flatMap((step) => step.questions))
}

/** `standIns` maps the path of a pinned file to the text that stands in for it. */
export function protocolOf(benchmark, { judge = 'builtin', options = {}, standIns } = {}) {
  const folder = standIns && folderWith(standIns)
  const files = { get: async (file) => join(folder, file.path) }
  return benchmark.protocol({ judge, options: benchmark.options.parse(options), files })
}

/** A judge whose reply to a prompt is `reply(prompt)`, as text or as an object. */
export function scriptedJudge(reply) {
  const requests = []
  return {
    requests,
    ...judgeOf(async (request) => {
      requests.push(request)
      const answer = typeof reply === 'function' ? reply(request.messages.at(-1).content) : reply
      return request.read(typeof answer === 'string' ? answer : JSON.stringify(answer))
    }),
  }
}

/** Every metric's value over `[category, scores]` pairs. */
export function aggregate(protocol, cases, moreSpecs = []) {
  const specs = [...metricsOf(protocol, []), ...moreSpecs]
  const records = cases.map(([category, scores], index) => ({
    id: String(index),
    scenario: 'all',
    category,
    status: 'scored',
    scores,
  }))
  return Object.fromEntries(specs.map((spec) => [spec.name, measure(spec, specs, records).value]))
}
