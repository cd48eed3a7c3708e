import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { optionOrEnv, UserError } from '../../src/kit.ts'
import { type Endpoint, extractionModels, modelOptions, versionWith } from '../shared/options.ts'

const TESTED_VERSION = '2026.9.6'
const LANCEDB_PACKAGES = '@lancedb/lancedb@0.27.2 apache-arrow@18.1.0'

const fraction = z.number().min(0).max(1)
const days = z.number().min(0).max(365)

/** The defaults switch off whatever drops hits unseen, or ages them against today's clock. */
const proRetrieval = z.strictObject({
  mode: z.enum(['hybrid', 'vector']).optional(),
  vectorWeight: fraction.optional(),
  bm25Weight: fraction.optional(),
  candidatePoolSize: z.int().min(10).max(100).optional(),
  lengthNormAnchor: z.int().min(0).max(5000).optional(),
  minScore: fraction.default(0),
  hardMinScore: fraction.default(0),
  filterNoise: z.boolean().default(false),
  recencyHalfLifeDays: days.default(0),
  recencyWeight: z.number().min(0).max(0.5).default(0),
  timeDecayHalfLifeDays: days.default(0),
  reinforcementFactor: z.number().min(0).max(2).default(0),
  maxHalfLifeMultiplier: z.number().min(1).max(10).optional(),
  rerank: z.enum(['cross-encoder', 'lightweight', 'none']).default('none'),
  rerankProvider: z.string().optional(),
  rerankModel: z.string().optional(),
  rerankEndpoint: z.url().optional(),
  rerankApiKey: z.string().optional(),
  rerankTimeoutMs: z.int().min(500).optional(),
})

/** Below 1, a hit's rank would depend on today's date and on the questions asked before. */
const proDecay = z.strictObject({
  searchBoostMin: fraction.default(1),
  recencyHalfLifeDays: z.number().min(1).max(365).optional(),
  recencyWeight: fraction.optional(),
  frequencyWeight: fraction.optional(),
  intrinsicWeight: fraction.optional(),
})

export const openclawOptions = z.strictObject({
  backend: z.enum(['memory-core', 'memory-lancedb', 'memory-lancedb-pro']).default('memory-core'),
  installDir: z.string().optional(),
  node: z.string().optional(),
  llm: modelOptions.default({}),
  gatewayModel: z.string().min(1).optional(),
  instructions: z
    .string()
    .default(
      'The question is about earlier conversations, which are in your memory. ' +
        'Search your memory first, then answer in as few words as will do.',
    ),
  embedder: modelOptions.extend({ dimensions: z.int().positive().optional() }).default({}),
  chunks: z.enum(['turns', 'memory-core']).default('turns'),
  retrieval: proRetrieval.prefault({}),
  decay: proDecay.prefault({}),
  maxGateways: z.int().positive().default(4),
})

type Options = z.output<typeof openclawOptions>

export type BackendName = Options['backend']

/** The options, with the installation that they name. */
export interface Setup extends Options {
  node: string
  /** OpenClaw's command-line script. */
  entry: string
  version: string
  /** Releases before 2026.8 place the memory settings elsewhere, and report failures otherwise. */
  isLegacy: boolean
  /** The backend's folder, unless OpenClaw bundles it. */
  pluginPath?: string
  /** The agent's model. */
  llm: Endpoint
  embedder: Endpoint & { dimensions?: number }
}

export function resolveSetup(options: Options): Setup {
  const given = optionOrEnv(options.installDir, 'OPENCLAW_INSTALL_DIR')
  if (!given) {
    throw new UserError(
      'The openclaw adapter needs its own copy of OpenClaw. With Node.js 24.16 or later, run: ' +
        `${installCommand('.openclaw-install', `openclaw@${TESTED_VERSION}`)} ` +
        'and set OPENCLAW_INSTALL_DIR=.openclaw-install',
    )
  }
  const installDir = resolve(given)
  const core = findPackage(installDir, 'openclaw', `openclaw@${TESTED_VERSION}`, 'openclaw.mjs')
  const isBundled = existsSync(join(core.path, 'dist', 'extensions', options.backend))
  const scope = options.backend === 'memory-lancedb' ? '@openclaw/' : ''
  const plugin = isBundled ? undefined : findPackage(installDir, scope + options.backend)
  if (isBundled && options.backend === 'memory-lancedb') {
    findPackage(installDir, '@lancedb/lancedb', LANCEDB_PACKAGES, 'package.json')
  }
  const [year = 0, month = 0] = core.version.split('.').map(Number)
  const { llm, embedder } = extractionModels('openclaw', options)
  const release = `${core.version} with ${options.backend} ${plugin?.version ?? ''}`.trim()
  return {
    ...options,
    llm,
    embedder: { ...options.embedder, ...embedder },
    node: resolve(optionOrEnv(options.node, 'OPENCLAW_NODE') ?? process.execPath),
    entry: join(core.path, 'openclaw.mjs'),
    version: versionWith(release, embedder),
    isLegacy: year === 2026 && month < 8,
    pluginPath: plugin?.path,
  }
}

function findPackage(
  installDir: string,
  name: string,
  specifier = name,
  mainFile = 'openclaw.plugin.json',
): { path: string; version: string } {
  const path = join(installDir, 'node_modules', name)
  if (!existsSync(join(path, mainFile))) {
    throw new UserError(
      `${name} is not installed in ${installDir}. Run: ${installCommand(installDir, specifier)}`,
    )
  }
  return { path, version: JSON.parse(readFileSync(join(path, 'package.json'), 'utf8')).version }
}

function installCommand(installDir: string, specifier: string): string {
  return `npm install --ignore-scripts --prefix "${installDir}" ${specifier}`
}
