import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { endpointOf } from '../../../adapters/shared/options.ts'
import { importPeer, peerVersion } from '../../../src/adapter/require.ts'
import { packageRoot } from '../../../src/support/package.ts'

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

describe("a backend's own models", () => {
  const OTHER = 'http://127.0.0.1:1/v1'

  test("OpenAI's key goes only to the URL that it is paired with", () => {
    vi.stubEnv('OPENAI_API_KEY', 'secret')
    expect(endpointOf('acme', {}, 'm').apiKey).toBe('secret')
    expect(endpointOf('acme', { baseUrl: OTHER }, 'm').apiKey).toBe('none')
    vi.stubEnv('OPENAI_BASE_URL', `${OTHER}/`)
    expect(endpointOf('acme', {}, 'm')).toEqual({ model: 'm', baseUrl: OTHER, apiKey: 'secret' })
    expect(endpointOf('acme', { baseUrl: 'https://api.openai.com/v1' }, 'm').apiKey).toBe('none')
  })

  test.each([
    ['lancedb', { mode: 'vectors' }, 'Did you mean "vector"'],
    ['mem0-oss', {}, 'needs OPENAI_API_KEY'],
    ['mem0-python', {}, 'needs OPENAI_API_KEY'],
    ['langmem', {}, 'needs OPENAI_API_KEY'],
    ['graphiti', {}, 'FALKORDB_URI=redis://'],
    ['mnemosyne', { mode: 'keywords' }, 'Did you mean "keyword"'],
  ])('%s names the cure for what is missing', async (name, options, cure) => {
    for (const variable of ['FALKORDB_URI', 'NEO4J_URI']) vi.stubEnv(variable, '')
    const { default: create } = await import(`../../../adapters/${name}.ts`)
    await expect(create(options)).rejects.toThrow(cure)
  })
})

describe('optional peers', () => {
  function install(source) {
    const project = mkdtempSync(join(tmpdir(), 'memtrial-'))
    onTestFinished(() => rmSync(project, { recursive: true, force: true }))
    const folder = join(project, 'node_modules', 'acme-sdk')
    mkdirSync(join(folder, 'lib'), { recursive: true })
    const exports = { import: './lib/index.mjs' }
    writeFileSync(
      join(folder, 'package.json'),
      JSON.stringify({ name: 'acme-sdk', version: '1.2.3', exports }),
    )
    writeFileSync(join(folder, 'lib', 'index.mjs'), source)
    return project
  }

  test("are found in the user's project", async () => {
    vi.spyOn(process, 'cwd').mockReturnValue(install('export const place = "project"'))
    expect((await importPeer('acme-sdk')).place).toBe('project')
    expect(await peerVersion('acme-sdk')).toBe('1.2.3')
  })

  test('are found in NODE_PATH', async () => {
    vi.stubEnv('NODE_PATH', join(install('export const place = "path"'), 'node_modules'))
    expect((await importPeer('acme-sdk')).place).toBe('path')
  })

  test('give the command that installs them', async () => {
    await expect(importPeer('acme-sdk', 'acme-sdk@1')).rejects.toThrow(
      'install --save-dev acme-sdk@1',
    )
  })

  test('name a package that they lack themselves', async () => {
    vi.spyOn(process, 'cwd').mockReturnValue(install('import "acme-native"'))
    await expect(importPeer('acme-sdk')).rejects.toThrow(/incomplete.*acme-native.*npm install/)
  })

  test('are left out of a plain install', () => {
    const manifest = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'))
    const peers = Object.keys(manifest.peerDependencies)
    const installed = (name) =>
      !manifest.peerDependenciesMeta[name]?.optional || manifest.dependencies[name]
    expect(peers.filter(installed)).toEqual(['vitest'])
  })
})
