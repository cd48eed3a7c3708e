import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import benchmark from '../../../benches/longmemeval/benchmark.ts'
import { fetchTarget, inspect, verify } from '../../../cli/datasets/inspect.ts'
import { createFileSource } from '../../../src/data/files.ts'
import { sha256 } from '../../../src/support/hash.ts'
import { builtInBenchmarkNames } from '../../../src/support/package.ts'
import { createProject } from '../../support/project.ts'
import { questionsOf, samplePath, scratch } from '../../support/scratch.ts'
import { serve } from '../../support/server.ts'

const BODY = readFileSync(samplePath('longmemeval', 'longmemeval_sample.json'))

test('every download is listed with a pinned URL and a licence', async () => {
  const { code, stdout, output } = await createProject().cli(['datasets', '--json'])
  expect(code, output).toBe(0)
  const { datasets } = JSON.parse(stdout)
  expect(datasets.filter((entry) => entry.default).map((entry) => entry.benchmark)).toEqual(
    builtInBenchmarkNames().filter((name) => name !== 'custom'),
  )
  for (const file of datasets.flatMap((entry) => entry.files)) {
    expect(file).toMatchObject({
      url: expect.stringMatching(/^https:.*\/[0-9a-f]{40}\//),
      sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
      licence: expect.stringMatching(/\w/),
      status: 'missing',
    })
  }
})

test('verify names a Git LFS pointer that stands in for the data', async () => {
  const project = createProject({
    files: { 'datasets/longmemeval_oracle.json': 'version https://git-lfs.github.com/spec/v1\n' },
  })
  const { code, output } = await project.cli(['datasets', 'verify'])
  expect(code).toBe(2)
  expect(output).toMatch(/longmemeval +oracle +damaged.*longmemeval: MIT.*git lfs pull/s)
})

test("a copy of BEAM's repository counts as present, and fetch needs no download", async () => {
  const project = createProject()
  cpSync(samplePath('beam'), project.path('datasets/BEAM/chats/100K'), { recursive: true })
  const listed = await project.cli(['datasets', 'list', 'beam'])
  expect(listed.output).toMatch(/100K \(default\) +present, 20 questions.*500K +missing/s)
  const fetched = await project.cli(['datasets', 'fetch', 'beam'], { MEMTRIAL_OFFLINE: '1' })
  expect(fetched.code, fetched.output).toBe(0)
})

test("fetch asks the mirror for the split's file, and refuses other content", async () => {
  const requests = []
  const { url } = await serve((request, response) => {
    requests.push(request.url)
    response.end(BODY)
  })
  const { code, output } = await createProject().cli(
    ['datasets', 'fetch', 'longmemeval', '--split', 'Oracle'],
    {
      MEMTRIAL_OFFLINE: '0',
      MEMTRIAL_MIRROR: url,
    },
  )
  expect(code).toBe(2)
  expect(output).toContain('It was discarded')
  expect(requests).toEqual([new URL(benchmark.splits.oracle[0].url).pathname])
})

test('a split goes from missing to present, to damaged, and back', async () => {
  const { url } = await serve((_, response) => response.end(BODY))
  const { root, cacheDir } = scratch()
  const file = { path: 'demo/a.json', url: `${url}/a.json`, sha256: sha256(BODY), licence: 'MIT' }
  const [files, onDisk] = [false, true].map((offline) =>
    createFileSource({ root, cacheDir, offline, log() {} }),
  )
  const path = join(cacheDir, 'data', file.path)
  const countQuestions = async (source) =>
    questionsOf(await benchmark.load({ path: await source.get(file), cacheDir, options: {} }))
      .length
  const target = { pinned: [file], files, onDisk, cacheDir, countQuestions }

  expect(await verify(target)).toMatchObject({ status: 'missing', questions: null })
  expect(await fetchTarget(target)).toMatchObject({
    status: 'present',
    questions: 15,
    files: [{ path }],
  })
  writeFileSync(path, BODY.subarray(1))
  expect(await inspect(target)).toMatchObject({
    status: 'damaged',
    problems: [expect.stringContaining(path)],
  })
  await fetchTarget(target)
  expect(await verify(target)).toMatchObject({ status: 'present', questions: 15 })
})
