import { z } from 'zod'
import type { Http } from '../../src/kit.ts'
import {
  createHttp,
  importPeer,
  messageOf,
  optionOrEnv,
  requireEnv,
  UserError,
} from '../../src/kit.ts'

const NAME = 'vertex-memory-bank'
const VERSION_TIMEOUT_MS = 10_000
const ENGINE = /^projects\/([^/]+)\/locations\/([a-z0-9-]+)\/reasoningEngines\/[^/]+$/

const memoryBankConfig = z.object({
  generationConfig: z.object({ model: z.string() }),
  similaritySearchConfig: z.object({ embeddingModel: z.string() }),
  customizationConfigs: z.array(z.unknown()),
})
const settings = z.object({
  contextSpec: z.object({ memoryBankConfig: memoryBankConfig.partial() }).partial().optional(),
})

export async function connect({
  engine: given,
  accessToken,
  baseUrl,
}: {
  engine?: string
  accessToken?: string
  baseUrl?: string
}): Promise<{ http: Http; engine: string }> {
  const { engine, project, location } = engineOf(given)
  const token = optionOrEnv(accessToken, 'GOOGLE_OAUTH_ACCESS_TOKEN')
  const host = `${location === 'global' ? '' : `${location}-`}aiplatform.googleapis.com`
  const http = createHttp({
    service: 'Vertex AI',
    baseUrl: baseUrl ?? `https://${host}/v1beta1`,
    headers: token ? { authorization: `Bearer ${token}` } : await defaultCredentials(project),
    keyCure: 'Check the credentials and their role. A ready token expires after an hour.',
  })
  return { http, engine }
}

function engineOf(given?: string): { engine: string; project: string; location: string } {
  const id = requireEnv(NAME, given, 'GOOGLE_CLOUD_AGENT_ENGINE_ID')
  const part = (variable: string): string => requireEnv(NAME, undefined, variable)
  const engine = id.includes('/')
    ? id
    : `projects/${part('GOOGLE_CLOUD_PROJECT')}/locations/${part('GOOGLE_CLOUD_LOCATION')}` +
      `/reasoningEngines/${id}`
  const [, project, location] = ENGINE.exec(engine) ?? []
  if (project && location) return { engine, project, location }
  throw new UserError(
    `"${engine}" names no engine. Write projects/<project>/locations/<location>/reasoningEngines/<id>.`,
  )
}

interface AuthLibrary {
  GoogleAuth: new (options: object) => { getRequestHeaders(): Promise<Headers> }
}

async function defaultCredentials(
  projectId: string,
): Promise<() => Promise<Record<string, string>>> {
  const { GoogleAuth } = await importPeer<AuthLibrary>(
    'google-auth-library',
    'google-auth-library@10',
  )
  const scopes = 'https://www.googleapis.com/auth/cloud-platform'
  const auth = new GoogleAuth({ projectId, scopes })
  return async () => {
    try {
      return Object.fromEntries(await auth.getRequestHeaders())
    } catch (error) {
      const { status = 0, config } = Object(error)
      // A request for a token that met an outage may work next time.
      if (config && (status === 0 || status === 429 || status >= 500)) throw error
      throw new UserError(
        `Google gave no token: ${messageOf(error)}\n` +
          'Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS.',
      )
    }
  }
}

/** What is extracted depends on the engine's settings, so the run records them. */
export async function versionOf(http: Http, engine: string): Promise<string> {
  const call = { signal: AbortSignal.timeout(VERSION_TIMEOUT_MS) }
  // Planning needs no service, and a run's first call reports a fault.
  const found = await http({ method: 'GET', path: `/${engine}`, reply: settings }, call).catch(
    () => undefined,
  )
  const config = found?.contextSpec?.memoryBankConfig
  const models = [config?.generationConfig?.model, config?.similaritySearchConfig?.embeddingModel]
  const customised = config?.customizationConfigs?.length ? 'customised extraction' : undefined
  const names = models.map((model) => model?.split('/').at(-1))
  return ['v1beta1', ...names, customised].filter(Boolean).join(', ')
}
