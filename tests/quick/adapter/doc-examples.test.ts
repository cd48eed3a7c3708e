import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { loadBuiltInBenchmark } from '../../../src/benchmark/load.ts'
import { builtInBenchmarkNames, packageRoot } from '../../../src/support/package.ts'
import { loadPath, questionsOf, samplePath, scratchFile } from '../../support/scratch.ts'

const read = (path) => readFileSync(join(packageRoot, path), 'utf8')
const adapterIn = (path) =>
  [...read(path).matchAll(/^```ts\n(.*?)^```/gms)].find(([, code]) => code.includes('search('))[1]

describe.each([
  ['README.md', adapterIn('README.md')],
  ['docs/writing-adapters.md', adapterIn('docs/writing-adapters.md')],
  ['templates/my-memory.ts', read('templates/my-memory.ts')],
])('the adapter of %s', (_, code) => {
  async function storeWith(sessions) {
    const { default: adapter } = await import(pathToFileURL(scratchFile(code, 'adapter.ts')).href)
    const store = adapter.open({})
    for (const session of sessions) await store.add(session)
    return store
  }

  const readFromFiles = builtInBenchmarkNames().filter((name) => name !== 'generated')

  test.each(readFromFiles)('names who spoke on %s', async (name) => {
    const dataset = await loadPath(await loadBuiltInBenchmark(name), samplePath(name))
    const sessions = await dataset.scenarios[0].sessions()
    const store = await storeWith(sessions)
    const hits = await store.search({ text: questionsOf(dataset)[0].text, topK: 3 })
    const said = sessions
      .flatMap(({ turns }) => turns)
      .map(({ speaker, role, text }) => `${speaker ?? role}: ${text}`)
    expect(hits).toHaveLength(3)
    expect(said).toEqual(expect.arrayContaining(hits.map(({ text }) => text)))
  })

  test('finds words beyond ASCII', async () => {
    const turns = ['Сегодня дождь', 'Мой велосипед синий'].map((text) => ({ role: 'user', text }))
    const [hit] = await (await storeWith([{ turns }])).search({ text: 'Какой велосипед?', topK: 1 })
    expect(hit.text).toBe('user: Мой велосипед синий')
  })
})
