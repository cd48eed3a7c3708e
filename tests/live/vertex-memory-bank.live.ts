import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fastGlob from 'fast-glob'
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import adapter from '../../adapters/vertex-memory-bank.ts'
import { ENGINE, vertexMemoryBank } from '../quick/adapters/doubles/vertex-memory-bank.ts'
import { exercise, ingest, KEY, matchPath, start } from '../quick/adapters/kit/index.ts'
import { sendJson, serve } from '../support/server.ts'
import { npmEnv, pythonEnv } from './support/install.ts'
import { scratchFolder } from './support/process.ts'

// Google is not contacted: its discovery document and its auth library come from packages.

const subject = {
  adapter,
  double: vertexMemoryBank,
  options: ({ url, key }) => ({ baseUrl: url, accessToken: key, engine: ENGINE }),
}

function methodsOf({ methods = {}, resources = {} }) {
  return [...Object.values(methods), ...Object.values(resources).flatMap(methodsOf)]
}

/** Where a value has a field or a type that the document does not give it. */
function misfits(document, node, value, where) {
  const schema = node?.$ref ? document.schemas[node.$ref] : node
  if (value === undefined || schema?.type === 'any') return []
  const type = Array.isArray(value) ? 'array' : typeof value
  if (type !== schema?.type.replace('integer', 'number')) return [where]
  if (type !== 'object' && type !== 'array') return []
  return Object.entries(value).flatMap(([name, inner]) => {
    const own = schema.items ?? schema.properties?.[name] ?? schema.additionalProperties
    return misfits(document, own, inner, `${where}/${name}`)
  })
}

function departuresFrom(document, { method, path, body, reply }) {
  const found = methodsOf(document).find(
    ({ httpMethod, flatPath }) => httpMethod === method && matchPath(flatPath, `v1beta1${path}`),
  )
  if (!found) return [`${method} ${path}`]
  return [
    ...misfits(document, found.request, body, 'body'),
    ...misfits(document, found.response, reply, 'reply'),
  ]
}

describe('the discovery document', () => {
  let document = {}
  const departuresOf = (request) => departuresFrom(document, request)

  beforeAll(async () => {
    const { folder } = await pythonEnv('google-discovery', ['google-api-python-client==2.193.0'])
    const [file] = await fastGlob('**/aiplatform.v1beta1.json', { cwd: folder, absolute: true })
    document = JSON.parse(readFileSync(file, 'utf8'))
  })

  test('has every request of the adapter, and every reply of the double', async () => {
    const { requests } = await exercise(subject)
    expect(new Set(requests.map(({ route }) => route)).size).toBe(6)
    expect(requests.flatMap(departuresOf)).toEqual([])
  })

  test('has no invented path, field or type', () => {
    const request = { method: 'POST', path: `/${ENGINE}/memories:retrieve` }
    const body = { topK: 3, similaritySearchParams: { topK: '3' } }
    expect(departuresOf({ ...request, body })).toEqual([
      'body/topK',
      'body/similaritySearchParams/topK',
    ])
    expect(departuresOf({ ...request, path: `/${ENGINE}/memories:search` })).toHaveLength(1)
  })
})

describe('application default credentials', () => {
  afterEach(vi.unstubAllEnvs)

  /** An external account is the kind of credentials whose token server can be on loopback. */
  async function startWithTokenServer(status, reply) {
    const { modules } = await npmEnv('google-auth', ['google-auth-library@10.9.1'])
    const { url } = await serve((_, response) => sendJson(response, status, reply))
    const folder = scratchFolder()
    const account = {
      type: 'external_account',
      audience: 'tests',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: url,
      credential_source: { file: join(folder, 'subject') },
      quota_project_id: 'acme',
    }
    writeFileSync(account.credential_source.file, 'subject')
    writeFileSync(join(folder, 'account.json'), JSON.stringify(account))
    vi.stubEnv('NODE_PATH', modules)
    vi.stubEnv('METADATA_SERVER_DETECTION', 'none')
    vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', join(folder, 'account.json'))
    return start(subject, { accessToken: undefined })
  }

  test('give the token and the quota project', async () => {
    const grant = { access_token: KEY, token_type: 'Bearer', expires_in: 3600 }
    const { double, store } = await startWithTokenServer(200, grant)
    await ingest(store)
    expect(double.memory.all()).toHaveLength(3)
    expect(double.requests[0].headers['x-goog-user-project']).toBe('acme')
  })

  test.each([
    [400, 'fatal'],
    [503, 'transient'],
  ])('that meet a %i are a %s failure', async (status, kind) => {
    const { store } = await startWithTokenServer(status, { error: 'invalid_grant' })
    await expect(ingest(store)).rejects.toMatchObject({ kind })
  })
})
